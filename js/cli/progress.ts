/** Progress: one live line on a terminal, and a line an event anywhere else. */
import type { Failure, Progress } from '../generated/types.js'
import { nameOf, progressLine } from '../tools/scrape-text.js'
import { say } from './language.js'
import { CONTROLS, isTerminal, tell } from './terminal.js'

const REDRAW_MS = 250

const columnsOf = (text: string): number => text.length + (text.match(/[\u2e80-\ud7ff\uff00-\uff60]/g)?.length ?? 0)
export const padded = (text: string, columns: number): string =>
  text + ' '.repeat(Math.max(0, columns - columnsOf(text)))

/** Terminals differ on the width of quotation marks and emoji, so all but ASCII is given room for two. */
const roomFor = (text: string): number => text.length + (text.match(/[^ -~\ud800-\udfff]/g)?.length ?? 0)

function cut(text: string, room: number): string {
  if (roomFor(text) <= room) return text
  let kept = ''
  for (const sign of text) {
    if (roomFor(`${kept}${sign}…`) > room) break
    kept += sign
  }
  return kept && `${kept}…`
}

function clock(ms: number): string {
  const seconds = Math.ceil(ms / 1000)
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}

class LiveLine {
  #next: Extract<Progress, { type: 'next' }> | undefined
  #listing = ''
  #coolsUntil = 0
  #lastAt = 0
  /** The time that articles have taken, without cool-downs, and their number. */
  #spent = { ms: 0, articles: 0 }
  readonly #timer = setInterval(() => this.#draw(), REDRAW_MS).unref()

  show(event: Progress): void {
    const now = performance.now()
    if (event.type === 'wait') this.#coolsUntil = now + 1000 * event.seconds
    else if (event.type === 'list') this.#listing = progressLine(event, say)
    else if (event.type === 'next') {
      if (this.#next && this.#coolsUntil < this.#lastAt)
        this.#spent = { ms: this.#spent.ms + now - this.#lastAt, articles: this.#spent.articles + 1 }
      ;[this.#next, this.#lastAt] = [event, now]
    }
    if (event.type !== 'article') this.#draw()
  }

  #status(): string {
    const [cooling, { ms, articles }] = [this.#coolsUntil - performance.now(), this.#spent]
    if (cooling > 0) return say('cooling down {}', clock(cooling))
    if (!this.#next || articles < 2) return ''
    return say('{} left', clock((ms / articles) * (this.#next.total - this.#next.number + 1)))
  }

  /** A line that wrapped could not be drawn over. */
  #draw(): void {
    const room = (process.stderr.columns || 80) - 1
    const [count, status] = [this.#next ? `[${this.#next.number}/${this.#next.total}]` : '', this.#status()]
    const title = (this.#next ? (this.#next.title ?? '') : this.#listing).replace(CONTROLS, '').replace(/\s+/g, ' ')
    const parts = [count, cut(title, room - roomFor(count + status) - 4), status].filter(Boolean)
    process.stderr.write(`\r${cut(parts.join('  '), room)}\x1b[K`)
  }

  close(): void {
    clearInterval(this.#timer)
    process.stderr.write('\r\x1b[K')
  }
}

/** `logged` are the events that get a line where there is no terminal. */
export async function withProgress<T>(
  work: (onProgress: (event: Progress) => void) => Promise<T>,
  logged: Progress['type'][] = ['article', 'failure', 'list', 'wait'],
): Promise<T> {
  if (!isTerminal(2))
    return work(event => event.type !== 'next' && logged.includes(event.type) && tell(progressLine(event, say)))
  const line = new LiveLine()
  return work(event => line.show(event)).finally(() => line.close())
}

/** By title. Those that failed alike share one message. */
export function failureLines(failures: Failure[]): string[] {
  const groups = new Map<string, string[]>()
  for (const failure of failures) {
    const cause = `${say(failure.message)} [${failure.code}]`
    groups.set(cause, [...(groups.get(cause) ?? []), `✗ ${nameOf(failure)}`])
  }
  return [...groups].flatMap(([cause, names]) => [...names, `  ${cause}`])
}
