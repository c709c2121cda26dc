// Bytes to Markdown beside other converters: the best of five on each page, taking turns.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import htmlToMarkdown from '@kreuzberg/html-to-markdown-node'
import { load } from 'cheerio'
import * as mdream from 'mdream'
import Turndown from 'turndown'
import { convert } from '../lib/core.js'
import { body, fullPage, times } from './shared.mjs'

const [folder] = process.argv.slice(2)
const read = name => (name.endsWith('.gz') ? gunzipSync : Buffer.from)(readFileSync(join(folder, name)))
const pages = folder
  ? readdirSync(folder)
      .filter(name => /\.html?(\.gz)?$/.test(name))
      .map(read)
  : [0.2, 0.5, 1, 1, 2].map(scale => fullPage(1, body(scale)))
const entrants = {
  'dsh-ab-wechat-scrape': convert,
  mdream: page => mdream.htmlToMarkdown(page.toString()),
  'html-to-markdown': page => htmlToMarkdown.convert(page.toString()),
  'cheerio + turndown': page => new Turndown().turndown(load(page.toString())('#js_content').html() ?? ''),
}

const totals = Object.keys(entrants).map(() => 0)
for (const page of pages) {
  for (const [index, work] of Object.values(entrants).entries()) totals[index] += (await times(5, () => work(page)))[0]
}
Object.keys(entrants).forEach((name, index) =>
  console.log(
    `${name.padEnd(21)} ${(totals[index] / pages.length).toFixed(2)} ms a page, ${(totals[index] / totals[0]).toFixed(1)}x ours`,
  ),
)

if (!folder) {
  for (const scale of [1, 10, 100]) {
    const page = fullPage(1, body(scale))
    console.log(`body x${scale}: ${(await times(5, () => convert(page)))[0].toFixed(2)} ms`)
  }
}
