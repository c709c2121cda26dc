// 200 full-size pages in one process, each in a buffer of its own: resident memory, and the longest stall of the event loop.
import { execFileSync } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { convert } from '../lib/core.js'
import { scratch } from '../tests/support/scratch.mjs'

// Generated elsewhere, so that generating it is not counted.
const file = join(scratch(), 'page.html')
const generate = `import('${new URL('shared.mjs', import.meta.url)}').then(({ fullPage }) => fs.writeFileSync(process.argv[1], fullPage()))`
execFileSync(process.execPath, ['-e', generate, file])

const delay = monitorEventLoopDelay({ resolution: 1 })
delay.enable()
let size = 0
for (let count = 0; count < 200; count++) {
  const page = await readFile(file)
  size = page.length
  if ((await convert(page)).kind !== 'article') throw new Error('not converted')
}
console.log(
  `200 pages of ${(size / 1e6).toFixed(1)} MB: peak ${(process.resourceUsage().maxRSS / 1000).toFixed(0)} MB resident, longest stall ${(delay.max / 1e6).toFixed(1)} ms`,
)
