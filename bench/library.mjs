// find and rebuild on 10,000 articles of the usual size. Compares with ripgrep if `rg` is installed.
import { spawnSync } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { BIN, cli, library, mounted, UNPACED_FLAGS } from '../tests/support/doors.mjs'
import { longLink, midOf, post, range } from '../tests/support/pages.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { useStandIn } from '../tests/support/stand-in.mjs'
import { body, median, timed } from './shared.mjs'

const COUNT = 10_000
const [site, outputDir, bodies] = [await useStandIn(), scratch(), range(50).map(() => body())]
const flags = ['--output-dir', outputDir, '--no-save-images', ...UNPACED_FLAGS]
site.serve(({ url }) => {
  const mid = midOf(url)
  const words = `<p>${mid % 1000 ? '' : '光刻机。'}${mid % 4 ? '' : '半导体的 wafer。'}</p>`
  return post({ mid, nick_name: `公众号${mid % 300}`, body: bodies[mid % 50] + words + bodies[mid % 50].slice(-300) })
})
await cli(['--from', '-', ...flags], {
  input: range(COUNT)
    .map(mid => longLink(mid))
    .join('\n'),
})
const meanKb = folder =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / COUNT / 1000
console.log(
  `an article: ${meanKb(outputDir).toFixed(1)} KB; its source: ${meanKb(join(outputDir, '.wechat-scrape/sources')).toFixed(1)} KB`,
)

const ms = async work => (await median(9, work)).toFixed(0)
const { call } = await mounted(null, { outputDir })
const { scraper } = library(null, { outputDir })
console.log(`dsh, the first find: ${(await timed(() => call('wechat_library', { words: '茶' }))).toFixed(0)} ms`)
for (const words of ['光刻机', '半导体', 'wafer', '']) {
  const peer =
    words &&
    !spawnSync('rg', ['--version']).error &&
    (await ms(() => spawnSync('rg', ['-i', words, outputDir], { maxBuffer: 1e9 })))
  const times = [
    `command line ${await ms(() => spawnSync(process.execPath, [BIN, 'find', words, ...flags]))}`,
    `library ${await ms(() => scraper.find({ words }))}`,
    `dsh ${await ms(() => call('wechat_library', { words }))}`,
  ]
  console.log(
    `find "${words}", ${(await scraper.find({ words })).total} hits, in ms: ${times.join(', ')}${peer ? `; ripgrep ${peer}` : ''}`,
  )
}
for (const change of [[], ['--no-filter-ads'], ['--file-name', '{account}/{date} {title}']]) {
  const time = await timed(() => cli(['rebuild', ...change, ...flags]))
  console.log(`rebuild ${change.join(' ')}: ${((1000 * COUNT) / time).toFixed(0)} articles a second`)
}
