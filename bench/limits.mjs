// Inputs at and past each stated limit, each in a process with a cap on memory and time.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { convert, extract, focus } from '../lib/core.js'
import { olderPost, PROSE } from '../tests/support/pages.mjs'

const MAX_DATA_KB = 2_000_000
const MAX_MS = 20_000
const article = markup => convert(olderPost(markup))
const attributes = count => Array.from({ length: count }, (_, index) => `a${index}=1`).join(' ')

const CASES = {
  '100,000 nested tags': () => article('<div>'.repeat(100_000)),
  '900 nested tags, then 200,000 paragraphs': () => article('<div>'.repeat(900) + '<p>字</p>'.repeat(200_000)),
  'formatting reopened in every paragraph': () =>
    article(`<p>${Array.from({ length: 400 }, (_, index) => `<b id=${index}>`).join('')}${'<p>字'.repeat(500_000)}`),
  '30 MB of paragraphs': () => article(`<p>${PROSE}</p>`.repeat(400_000)),
  '30 MB in one paragraph': () => article(PROSE.repeat(450_000)),
  '3 MB of signs': () => article('*_`[&<$ www.http://'.repeat(150_000)),
  '200,000 prompts': () => article('<p>点个在看吧</p><p>往期推荐</p>'.repeat(100_000)),
  '200,000 alternating runs': () => article('<b>甲</b><i>，</i>'.repeat(100_000)),
  'spans that ask for billions of cells': () =>
    article(`<table>${'<tr><td colspan=9999 rowspan=9999>a<td>b'.repeat(20_000)}`),
  '500,000 attributes': () => article(`<p ${attributes(500_000)}>${PROSE}`),
  'script data nested 1,000,000 deep': () => convert(`<script>window.cgiDataNew = {a: ${'['.repeat(1_000_000)}`),
  '100,000 look-alike markers': () =>
    convert('window.cgiDataNew = { id="js_content" var ct = [ <script>'.repeat(100_000)),
  '33 MB': () => convert(Buffer.alloc(33 << 20)),
  'a web page of 5 MB': () => extract(`<div><p>${PROSE}</p></div>`.repeat(60_000)),
  'a web page 900 deep': () => extract(`<div><p>${PROSE}</p>`.repeat(900) + `<p>${PROSE}</p>`.repeat(5000)),
  'focus on 15 MB': () => focus(PROSE.repeat(220_000), '茶园 小路'),
}

const [name] = process.argv.slice(2)
if (name) {
  const start = performance.now()
  const result = await CASES[name]().catch(error => error)
  console.log(
    `${name}: ${result.code ?? 'answered'} in ${(performance.now() - start).toFixed(0)} ms, peak ${(process.resourceUsage().maxRSS / 1000).toFixed(0)} MB`,
  )
} else {
  for (const each of Object.keys(CASES)) {
    const command = [process.execPath, fileURLToPath(import.meta.url), each]
    const [program, ...args] =
      process.platform === 'linux' ? ['sh', '-c', `ulimit -d ${MAX_DATA_KB}; exec "$@"`, 'sh', ...command] : command
    if (spawnSync(program, args, { stdio: 'inherit', timeout: MAX_MS, killSignal: 'SIGKILL' }).status === 0) continue
    console.log(`${each}: FAILED`)
    process.exitCode = 1
  }
}
