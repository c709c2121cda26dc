/** Text within a number of UTF-8 bytes, which is what dsh counts. */

export const bytes = (text: string): number => Buffer.byteLength(text)

/** The longest start of `text` that fits, never splitting a character. */
export function clip(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, Math.floor(maxBytes)))).read)
}

/** As many whole lines as fit, and then a line that says how many did not. */
export function fitLines(lines: string[], maxBytes: number, remedy = ''): string {
  const whole = lines.map(line => `${line}\n`)
  if (bytes(whole.join('')) <= maxBytes) return whole.join('')
  const note = (count: number): string =>
    `(${count} more ${count === 1 ? 'line is' : 'lines are'} left out to fit the result.${remedy})\n`
  let room = maxBytes - bytes(note(lines.length))
  if (room < 0) return ''
  const count = whole.findIndex(line => (room -= bytes(line)) < 0)
  return whole.slice(0, count).join('') + note(lines.length - count)
}

/** Splits `total` evenly; what the small ones do not need goes to the others. */
export function share(needs: number[], total: number): number[] {
  const shares = needs.map(() => 0)
  const smallestFirst = needs.map((need, index) => ({ need, index })).sort((a, b) => a.need - b.need)
  smallestFirst.forEach(({ need, index }, place) => {
    total -= shares[index] = Math.max(0, Math.min(need, Math.floor(total / (needs.length - place))))
  })
  return shares
}
