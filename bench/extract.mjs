// Main content of web pages, beside rs-trafilatura if PYTHON, or python3, has it (pip install rs-trafilatura).
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { extract } from '../lib/core.js'
import { range } from '../tests/support/pages.mjs'
import { times } from './shared.mjs'

const PEER = `
import json, sys, time, rs_trafilatura
def timed(page):
    begun = time.perf_counter()
    rs_trafilatura.extract(page)
    return time.perf_counter() - begun
print(1000 * sum(min(timed(page) for _ in range(3)) for page in json.load(sys.stdin)))`

const links = (count, name) =>
  range(count)
    .map(at => `<li class="${name}-item"><a href="/${name}/${at}">${name} number ${at}</a></li>`)
    .join('')
const section = at =>
  `<section><h2>Part ${at}</h2><div class="text"><p>Tray ${at} is turned <em>by hand</em> every hour, and left in the shade until its <a href="/leaves">leaves</a> have lost a third of their weight.</p></div><pre>turn(${at})</pre></section>`
const generated = scale =>
  `<title>Withering</title><nav><ul>${links(200 * scale, 'menu')}</ul></nav><main>${range(200 * scale)
    .map(section)
    .join('')}</main><footer><ul>${links(50 * scale, 'about')}</ul></footer>`

const [folder] = process.argv.slice(2)
const read = name => String((name.endsWith('.gz') ? gunzipSync : Buffer.from)(readFileSync(join(folder, name))))
const pages = folder
  ? readdirSync(folder)
      .filter(name => /\.html?(\.gz)?$/.test(name))
      .map(read)
  : [generated(1)]
const best = async page => (await times(3, () => extract(page)))[0]

let ours = 0
for (const page of pages) ours += await best(Buffer.from(page))
console.log(`dsh-ab-wechat-scrape ${(ours / pages.length).toFixed(1)} ms a page`)
const peer = spawnSync(process.env.PYTHON ?? 'python3', ['-c', PEER], {
  input: JSON.stringify(pages),
  stdio: ['pipe', 'pipe', 'ignore'],
})
if (peer.status === 0)
  console.log(
    `rs-trafilatura ${(peer.stdout / pages.length).toFixed(1)} ms a page, ${(peer.stdout / ours).toFixed(1)}x ours`,
  )
for (const scale of [1, 10, 100])
  console.log(`page x${scale}: ${(await best(Buffer.from(generated(scale)))).toFixed(1)} ms`)
