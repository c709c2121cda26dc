// How long one link, and one saved page, take on the command line, against Node's own start in the same environment.
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { BIN } from '../tests/support/doors.mjs'
import { shortLink } from '../tests/support/pages.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { useStandIn } from '../tests/support/stand-in.mjs'
import { fullPage, gzipped, timed } from './shared.mjs'

const [site, cwd, page] = [await useStandIn(), scratch(), fullPage()]
const answer = gzipped(page)
site.serve(() => answer)
writeFileSync(join(cwd, 'page.html'), page)
const flags = run => [
  '--no-save-images',
  '--min-interval-ms',
  '0',
  '--min-interval-jitter-ms',
  '0',
  '--output-dir',
  run,
]
const commands = {
  'node -e 0': () => ['-e', '0'],
  'one link': run => [BIN, shortLink(1), ...flags(`link${run}`)],
  'one saved page': run => [BIN, 'page.html', ...flags(`page${run}`)],
}

// They take turns, so that a drift meets them all.
const times = Object.fromEntries(Object.keys(commands).map(name => [name, []]))
for (let run = 0; run < 31; run++)
  for (const name in commands)
    times[name].push(await timed(() => promisify(execFile)(process.execPath, commands[name](run), { cwd })))
const median = name => times[name].sort((a, b) => a - b)[15]
for (const name in commands)
  console.log(`${name}: ${median(name).toFixed(0)} ms, ${(median(name) / median('node -e 0')).toFixed(2)}x`)
