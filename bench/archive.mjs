// A folder of 10,000 articles: how long a call takes to find what is saved.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { cli, mounted, UNPACED_FLAGS } from '../tests/support/doors.mjs'
import { album, longLink, post, range } from '../tests/support/pages.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { useStandIn } from '../tests/support/stand-in.mjs'
import { median, timed } from './shared.mjs'

const site = await useStandIn()
site.serve(album([]))
const outputDir = scratch()
const flags = ['--output-dir', outputDir, ...UNPACED_FLAGS]
const cwd = scratch()
const input = range(10_000)
  .map(mid => longLink(mid))
  .join('\n')
console.log(
  `saving 10,000 small articles: ${((await timed(() => cli(['--from', '-', ...flags], { input }))) / 1000).toFixed(1)} s`,
)

const { scrape } = await mounted(null, { outputDir })
const urls = range(10).map(index => longLink(index * 900))
let next = 20_000
const doors = {
  dsh: links => scrape({ urls: links }),
  'command line, whole process': links => cli([...links, ...flags], { cwd }),
}
for (const [name, call] of Object.entries(doors)) {
  rmSync(join(outputDir, '.wechat-scrape', 'index.json'))
  const rebuild = await timed(() => call(urls))
  site.serve(() => post({ mid: next }))
  const found = await median(9, () => call(urls))
  const added = await median(9, () => call([longLink(++next)]))
  console.log(
    `${name}: 10 saved articles ${found.toFixed(0)} ms; fetching and saving a new one ${added.toFixed(0)} ms; rebuilding a lost index ${rebuild.toFixed(0)} ms`,
  )
}
