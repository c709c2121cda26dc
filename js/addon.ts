/** Loads the Rust core on first use: in dsh, a failed import would keep the whole host from starting. */
import { createRequire } from 'node:module'
import type * as Native from '../index.js'
import { messageOf, WechatScrapeError } from './error.js'

const require = createRequire(import.meta.url)
let loaded: typeof Native | undefined

export const version = (): string => (require('../package.json') as { version: string }).version

export function addon(): typeof Native {
  return (loaded ??= load())
}

function load(): typeof Native {
  const system = `${process.platform}-${process.arch}`
  // Trying both C libraries is faster than asking which one this is.
  const flavours = { linux: ['-gnu', '-musl'], win32: ['-msvc', '-gnu'] }[process.platform as string] ?? ['']
  let cause = 'no binary for it is installed'
  for (const flavour of flavours) {
    for (const source of [`../wechat-scrape.${system}${flavour}.node`, `dsh-ab-wechat-scrape-${system}${flavour}`]) {
      try {
        const native = require(source) as typeof Native
        // process.exit() would leave a browser running.
        process.once('exit', native.killBrowsers)
        return native
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') cause = messageOf(error)
      }
    }
  }
  throw new WechatScrapeError(
    'internal',
    `The native core of dsh-ab-wechat-scrape cannot be loaded on ${system}: ${cause}. Reinstall it with optional dependencies on, or build it from source with Rust (npm run build).`,
  )
}

export function valueOf<T>(reply: Native.Reply): T {
  const value: unknown = JSON.parse(reply.json)
  if (!reply.failed) return value as T
  const { code, message } = value as { code: string; message: string }
  throw new WechatScrapeError(code, message)
}

/** Runs a native call that any of the signals cancels, and then rejects with that signal's reason. */
export async function cancellable<T>(
  signals: (AbortSignal | undefined)[],
  call: (cancellation: Native.Cancellation) => Promise<Native.Reply>,
): Promise<T> {
  const throwIfAborted = (): void => signals.forEach(signal => signal?.throwIfAborted())
  throwIfAborted()
  const cancellation = new (addon().Cancellation)()
  const cancel = (): void => cancellation.cancel()
  signals.forEach(signal => signal?.addEventListener('abort', cancel))
  try {
    return valueOf<T>(await call(cancellation))
  } catch (error) {
    throwIfAborted()
    throw error
  } finally {
    signals.forEach(signal => signal?.removeEventListener('abort', cancel))
  }
}
