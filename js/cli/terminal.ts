/** Output. No control character reaches the terminal, whatever a page, a file name or an argument holds. */

const harmless = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '')

export const print = (text: string): void => void process.stdout.write(`${harmless(text)}\n`)
export const tell = (text: string): void => void process.stderr.write(`${harmless(text)}\n`)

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
