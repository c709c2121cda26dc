// Generated pages with the proportions of real ones, and timing.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cli } from '../tests/support/doors.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { gzipSync } from 'node:zlib'
import { imageLink, post } from '../tests/support/pages.mjs'
import { seeded } from '../tests/support/scratch.mjs'

const random = seeded(7)
const pick = items => items[Math.floor(random() * items.length)]
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('')
const sentence = () =>
  `${repeat(12 + Math.floor(random() * 20), () => String.fromCharCode(0x4e00 + Math.floor(random() * 3000)))}${pick('，。。；')}`
const style = () =>
  `margin: 0px ${pick([0, 8, 16])}px; padding: 0px; outline: 0px; max-width: 100%; box-sizing: border-box; font-size: 15px; letter-spacing: 0.5px; color: rgb(62, 62, 62);`

/** About 5,000 characters in 100 KB of markup at scale 1, as the mean real article has. */
export function body(scale = 1) {
  const run = () =>
    `<span style="${style()}${random() < 0.1 ? ' font-weight: bold;' : ''}"><span leaf="">${sentence()}</span></span>`
  const paragraph = index =>
    `<section style="${style()}"><p style="${style()}">${index % 10 === 9 ? `<img data-src="${imageLink(index)}">` : repeat(3, run)}</p><p style="${style()}"><br></p></section>`
  return `<p>点击上方蓝字关注我们</p>${repeat(80 * scale, paragraph)}`
}

/** 2.7 MB of script that gzips about as WeChat's does. */
const names = Array.from({ length: 3000 }, () => repeat(9, () => pick('abcdefghijklmnopqrstuvwDN_')))
const lines = Array.from(
  { length: 9000 },
  () => `    var ${pick(names)} = window.${pick(names)}(${pick(names)}) < 1 ? '${pick(names)}' : null;\n`,
)
const LIBRARIES = repeat(
  9000,
  () => pick(lines) + pick(lines.slice(0, 150)) + pick(lines.slice(0, 150)) + pick(lines.slice(0, 150)),
)

export function fullPage(mid = 1, content = body()) {
  return Buffer.from(post({ mid, body: content, dom: content, script: LIBRARIES }))
}

export const gzipped = bytes => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(bytes) })

/** About 100 KB at scale 1: an article, a table and many links, among scripts and navigation. */
export function webPage(scale = 1) {
  const links = repeat(150 * scale, index => `<li><a href="/page/${index}">${sentence()}</a></li>`)
  const table = `<table>${repeat(20 * scale, () => `<tr>${repeat(4, () => `<td>${sentence()}</td>`)}</tr>`)}</table>`
  return `<html><head><title>页</title><script>${LIBRARIES.slice(0, 50_000 * scale)}</script></head><body><nav><ul>${links}</ul></nav><article>${repeat(40 * scale, () => `<p>${repeat(5, sentence)}</p>`)}${table}</article></body></html>`
}

export const feed = scale =>
  `<rss version="2.0"><channel>${repeat(30 * scale, index => `<item><title>${sentence()}</title><link>/${index}</link><description>${repeat(20, sentence)}</description></item>`)}</channel></rss>`
export const sitemap = scale =>
  `<urlset>${repeat(2000 * scale, index => `<url><loc>https://example.com/${index}</loc><lastmod>2024-03-05</lastmod></url>`)}</urlset>`

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export async function times(rounds, work) {
  const all = []
  for (let round = 0; round < rounds; round++) all.push(await timed(work))
  return all.sort((a, b) => a - b)
}

export const median = async (rounds, work) => (await times(rounds, work))[rounds >> 1]
export const megabytes = bytes => `${(bytes / 1e6).toFixed(0)} MB`

/** The time and the peak memory of one run of the command line, which must succeed with nothing left out. */
export async function measuredCommand(args) {
  const probe = join(scratch(), 'peak.cjs')
  writeFileSync(
    probe,
    "process.on('exit', () => require('fs').writeSync(2, `peak ${/VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1]}`))",
  )
  const begun = performance.now()
  const { status, stderr } = await cli(args, { env: { NODE_OPTIONS: `--require "${probe}"` } })
  if (status !== 0 || /not saved/.test(stderr)) throw new Error(stderr)
  return `${((performance.now() - begun) / 1000).toFixed(2)} s, ${(/peak (\d+)/.exec(stderr)[1] / 1000).toFixed(0)} MB`
}
