/** Loads the Rust core on first use: in dsh, a failed import would keep the whole host from starting. */
import { createRequire } from 'node:module'
import type * as Native from '../index.js'
import { codeOf, messageOf, WechatScrapeError } from './error.js'
import type { Cause } from './generated/types.js'

const require = createRequire(import.meta.url)
let loaded: typeof Native | undefined

export const version = (): string => (require('../package.json') as { version: string }).version

export class MissingAddonError extends WechatScrapeError {}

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
        if (codeOf(error) !== 'MODULE_NOT_FOUND') cause = messageOf(error)
      }
    }
  }
  throw new MissingAddonError(
    'internal',
    `The native core of dsh-ab-wechat-scrape cannot be loaded on ${system}: ${cause}. Reinstall it with optional dependencies on, or build it from source with Rust (npm run build).`,
  )
}

function errorOf(json: string): WechatScrapeError {
  const { code, message } = JSON.parse(json) as Cause
  return new WechatScrapeError(code, message)
}

export function valueOf<T>(reply: Native.Reply): T {
  if (reply.failed) throw errorOf(reply.json)
  return JSON.parse(reply.json) as T
}

/** Runs a synchronous native call, which throws its failure as JSON. */
export function constructed<T>(call: (native: typeof Native) => T): T {
  try {
    return call(addon())
  } catch (error) {
    throw messageOf(error).startsWith('{"code"') ? errorOf(messageOf(error)) : error
  }
}

/** Runs a native call that any of the signals cancels. Once it has wound up, this rejects with that signal's reason. */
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
    const reply = await call(cancellation)
    throwIfAborted()
    return valueOf<T>(reply)
  } finally {
    signals.forEach(signal => signal?.removeEventListener('abort', cancel))
  }
}
