/** Output. No control character reaches the terminal, whatever a page, a file name or an argument holds. */
import { fstatSync, writeSync } from 'node:fs'

export const isTerminal = (descriptor: 1 | 2): boolean => fstatSync(descriptor).isCharacterDevice()

/** Pipes and files are written directly, because setting a stream up for one takes a tenth of a short run. */
function writer(descriptor: 1 | 2): (text: string) => void {
  let stream: NodeJS.WriteStream | undefined
  return text => {
    let bytes = Buffer.from(`${text.replace(/[^\P{Cc}\n\t]/gu, '')}\n`)
    try {
      while (bytes.length > 0 && !stream && !isTerminal(descriptor))
        bytes = bytes.subarray(writeSync(descriptor, bytes))
    } catch {
      // A full pipe, for which the stream waits; or one that `head` has closed, which is no reason to stop saving.
    }
    if (bytes.length === 0) return
    stream ??= (descriptor === 1 ? process.stdout : process.stderr).on('error', () => {})
    stream.write(bytes)
  }
}

export const print = writer(1)
export const tell = writer(2)

/** Aborted by Ctrl+C, so that a browser is closed and no write is left half done. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () =>
      controller.abort(new Error('Stopped. What is saved stays; the same command continues from there.')),
    )
  }
  return controller.signal
}
