/** Output. No control character reaches the terminal, whatever a page, a file name or an argument holds. */
import { fstatSync, writeSync } from 'node:fs'
import { codeOf, messageOf, WechatScrapeError } from '../error.js'
import { say } from './language.js'

// oxlint-disable-next-line no-control-regex -- spelt out, because compiling \p{Cc} is felt in a short run
export const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g
let hasUsedStream = false

/** Asking `node:tty` takes a millisecond, so it is asked only about a device. */
export const isTerminal = (descriptor: 1 | 2): boolean =>
  fstatSync(descriptor).isCharacterDevice() && (descriptor === 1 ? process.stdout : process.stderr).isTTY === true

/** Pipes and files are written directly, because setting a stream up for one takes a tenth of a short run. */
function writer(descriptor: 1 | 2): (text: string) => void {
  let stream: NodeJS.WriteStream | undefined
  return text => {
    let bytes = Buffer.from(`${text.replace(CONTROLS, '')}\n`)
    try {
      while (bytes.length > 0 && !stream && !isTerminal(descriptor))
        bytes = bytes.subarray(writeSync(descriptor, bytes))
    } catch (error) {
      // A pipe that `head` has closed is no reason to stop saving, nor is lost progress. For a full pipe the stream waits.
      if (codeOf(error) === 'EPIPE' || (descriptor === 2 && codeOf(error) !== 'EAGAIN')) return
      if (codeOf(error) !== 'EAGAIN') {
        const cause = say(
          'The output could not be written whole ({}). Check the free space where it goes.',
          messageOf(error),
        )
        throw new WechatScrapeError('write_failed', cause)
      }
    }
    if (bytes.length === 0) return
    stream ??= (descriptor === 1 ? process.stdout : process.stderr).on('error', () => {})
    hasUsedStream = true
    stream.write(bytes)
  }
}

export const print = writer(1)
export const tell = writer(2)

/** Ends the process at once if nothing is still on its way out, which spares taking the runtime apart. */
export function finish(status: number): void {
  if (hasUsedStream) process.exitCode = status
  else process.exit(status)
}

/** Aborted by Ctrl+C or a closed terminal, so that what was fetched is saved and a browser is closed. A second one kills. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () =>
      controller.abort(new Error(say('Stopped. What is saved stays; the same command continues from there.'))),
    )
  }
  return controller.signal
}
