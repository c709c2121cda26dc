// 2,000 mixed calls with cancels, faults and plugin reloads in one host process. An unhandled rejection would end it.
import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import * as plugin from '../lib/plugin.js'
import { WEB_TOOL_NAMES } from '../lib/tools/web.js'
import * as web from '../lib/web-plugin.js'
import { host, UNPACED } from '../tests/support/doors.mjs'
import {
  album,
  ALBUM,
  DELETED,
  midOf,
  olderPost,
  range,
  shortLink,
  sogouResults,
  VERIFICATION,
} from '../tests/support/pages.mjs'
import { seeded } from '../tests/support/scratch.mjs'
import { redirect, useStandIn } from '../tests/support/stand-in.mjs'
import { body, fullPage, gzipped, megabytes, webPage } from './shared.mjs'

const random = seeded(11)
const pick = items => items[Math.floor(random() * items.length)]
const site = await useStandIn()
const [pages, page, list] = [range(20).map(mid => gzipped(fullPage(mid, body(0.5)))), webPage(), album(range(20))]
const FAULTS = [
  { status: 500 },
  { status: 429 },
  DELETED,
  VERIFICATION,
  redirect('/loop'),
  '<div>'.repeat(5000),
  response => response.destroy(),
  () => {},
]
function answer(request) {
  const { url } = request
  // An empty body starts the browser, which does not trust the stand-in: a launch and a failed render.
  if (random() < 0.15) return random() < 0.02 ? olderPost('') : pick(FAULTS)
  if (url.host === 'example.com') return page
  return (
    { '/weixin': sogouResults([1, 2]), '/mp/appmsgalbum': list(request) }[url.pathname] ?? pages[(midOf(url) || 1) - 1]
  )
}

const { ctx, call } = await host(null)
const mount = async () => [
  await ctx.plugin(plugin, {
    ...UNPACED,
    timeoutMs: 300,
    maxArticles: 3,
    renderer: pick(['auto', 'off', 'off', 'off']),
  }),
  await ctx.plugin(web, { timeoutMs: 1000 }),
]
const CALLS = [
  () => ['wechat_scrape', { urls: range(2).map(() => shortLink(pick(range(20)))), refresh: random() < 0.7 }],
  () => [
    'wechat_scrape',
    pick([{ url: ALBUM, refresh: true }, { url: ALBUM, focus: '茶' }, { query: '茶' }, { url: '???' }]),
  ],
  () => [pick(WEB_TOOL_NAMES), { url: `https://example.com/${pick(range(50))}`, focus: '茶' }],
]
const children = () =>
  process.platform === 'linux'
    ? execFileSync('ps', ['-o', 'comm=', '--ppid', String(process.pid)], { encoding: 'utf8' })
        .split('\n')
        .filter(name => name && name !== 'ps').length
    : NaN

let rows = await mount()
const tally = { answered: 0, 'errors and cancels': 0, reloads: 0 }
for (const round of range(500)) {
  site.serve(answer)
  const results = range(4).map(() =>
    call(...pick(CALLS)(), random() < 0.15 ? AbortSignal.timeout(Math.floor(random() * 20)) : undefined),
  )
  if (round % 10 === 0) {
    await sleep(random() * 10)
    await Promise.all(rows.map(row => row.dispose()))
    rows = await mount()
    tally.reloads += 1
  }
  for (const { isError } of await Promise.all(results)) tally[isError ? 'errors and cancels' : 'answered'] += 1
  if (round % 100 !== 0) continue
  globalThis.gc()
  await sleep(1500)
  const descriptors = process.platform === 'linux' ? readdirSync('/proc/self/fd').length : NaN
  console.log(
    `${round * 4} calls: ${megabytes(process.memoryUsage().rss)} resident, ${megabytes(process.memoryUsage().heapUsed)} of heap, ${descriptors} descriptors`,
  )
}
await ctx.fiber.dispose()
await sleep(2000)
console.log(tally, `child processes left: ${children()}`)
