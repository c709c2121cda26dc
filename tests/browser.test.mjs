import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import http from 'node:http'
import { describe, test } from 'node:test'
import { cli, codes, library, mounted, start, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import { album, ALBUM, midOf, olderPost, post, PROSE, range, shortLink, VERIFICATION } from './support/pages.mjs'
import { scratch, until } from './support/scratch.mjs'
import { listen, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const isMissing = command => spawnSync(command, ['--version']).error !== undefined
const skip =
  (process.platform !== 'linux' || isMissing('chromium') || isMissing('certutil')) &&
  'needs chromium and certutil, on Linux'

const lateShell = () =>
  olderPost('', `setTimeout(() => { document.querySelector('#js_content').innerHTML = '<p>${PROSE}</p>' }, 400)`)
const isFromBrowser = ({ headers }) => headers.accept?.includes('image/avif')
const AUTO = { renderer: 'auto' }

test('with no browser, a shell says what to install and everything else works', async () => {
  site.serve(({ url }) => (midOf(url) === 1 ? lateShell() : post()))
  const { stdout } = await cli([
    shortLink(1),
    shortLink(2),
    '--json',
    ...UNPACED_FLAGS,
    '--renderer',
    'auto',
    '--browser-path',
    'no-such-browser',
  ])
  const value = JSON.parse(stdout)
  assert.deepEqual([codes(value), statuses(value)], [['needs_browser'], ['saved']])
  assert.match(value.failures[0].message, /Install Chrome, Edge or Chromium/)
})

describe('with Chromium', { skip }, () => {
  // Chromium trusts the roots in its user's NSS database. Its profile, in TMPDIR, marks its processes as ours.
  const [home, profiles] = [scratch(), scratch()]
  const database = `sql:${home}/.pki/nssdb`
  mkdirSync(database.slice(4), { recursive: true })
  execFileSync('certutil', ['-d', database, '-N', '--empty-password'])
  execFileSync('certutil', ['-d', database, '-A', '-t', 'C,,', '-n', 'stand-in', '-i', site.caFile])
  Object.assign(process.env, { HOME: home, TMPDIR: profiles })
  const running = () =>
    execFileSync('ps', ['-eww', '-o', 'pid,args'], { encoding: 'utf8' })
      .split('\n')
      .filter(line => line.includes(`${profiles}/wechat-scrape-browser`))
  const profilesLeft = () => readdirSync(profiles).filter(name => name.startsWith('wechat-scrape-browser'))

  test('a shell whose body arrives late is filled, with the same identity, by one browser that goes with the plugin', async t => {
    site.serve(() => lateShell())
    const { scrape, fiber } = await mounted(t, { ...AUTO, cookie: 'sid=42', userAgent: 'Reader/1' })
    const { articles, failures } = await scrape({ url: shortLink(1) })
    assert.deepEqual([failures, articles[0]?.excerpt, articles[0]?.rendered], [[], PROSE, true])
    const { headers } = site.articleRequests().find(isFromBrowser)
    assert.deepEqual([headers['user-agent'], headers.cookie], ['Reader/1', 'sid=42'])
    const first = profilesLeft()
    assert.deepEqual(
      [statuses(await scrape({ url: shortLink(1), refresh: true })), profilesLeft(), first.length],
      [['updated'], first, 1],
    )
    await fiber.dispose()
    await until(() => running().length === 0 && profilesLeft().length === 0)
  })

  test('a refused article gets one render, and a refused render belongs to its article', async t => {
    site.serve(request => (isFromBrowser(request) && midOf(request.url) === 1 ? post() : VERIFICATION))
    const value = await library(t, AUTO).scrape({ urls: range(4).map(shortLink) })
    assert.deepEqual([statuses(value), codes(value), value.pending], [['saved'], ['blocked', 'blocked'], 1])
    assert.deepEqual(
      site.asked(/^\/(s|mp)\//).map(({ url }) => midOf(url)),
      [1, 1, 2, 2, 3, 3],
    )
  })

  test('a list costs no render, even with renderer always', async t => {
    site.serve(album([1]))
    const { articles } = await library(t, { renderer: 'always' }).scrape({ url: ALBUM })
    assert.deepEqual([articles[0].rendered, site.asked(/^\/(s|mp)/).map(isFromBrowser)], [true, [false, true]])
  })

  test('a body that never fills is a failure, and the page reaches no other host', async t => {
    let hits = 0
    const local = await listen(http.createServer((_, response) => response.end(String(++hits))))
    site.serve(() =>
      olderPost(
        '',
        `fetch('${local}/'); fetch('https://example.com/'); new WebSocket('${local.replace('http', 'ws')}')`,
      ),
    )
    assert.deepEqual(codes(await library(t, { ...AUTO, renderWaitMs: 700 }).scrape({ url: shortLink(1) })), ['empty'])
    assert.deepEqual([hits, site.requests.filter(({ url }) => url.host === 'example.com')], [0, []])
  })

  test("a page's own requests to WeChat wait their turn, and are few", async () => {
    site.serve(() => olderPost('', `setInterval(() => fetch('/mp/data?' + Math.random()), 10)`))
    const begun = performance.now()
    await cli([
      shortLink(1),
      ...UNPACED_FLAGS,
      '--renderer',
      'always',
      '--min-interval-ms',
      '400',
      '--render-wait-ms',
      '4000',
    ])
    const asked = site.asked(/^\/(s|mp)\//)
    const times = asked.map(({ at }) => Math.round(at - begun))
    assert.ok(times.length > 1 && times.length <= 8 && times.every((time, index) => time >= index * 400), String(times))
  })

  test('nothing listens on a port while the browser has the cookie', async () => {
    site.serve(() => olderPost(''))
    const { child, done } = start([shortLink(1), ...UNPACED_FLAGS, '--renderer', 'always', '--cookie', 'sid=42'])
    await until(() => site.articleRequests().length > 0)
    const listening = ['tcp', 'tcp6'].flatMap(table =>
      readFileSync(`/proc/net/${table}`, 'utf8')
        .split('\n')
        .map(line => line.trim().split(/\s+/)),
    )
    const sockets = listening.filter(columns => columns[3] === '0A').map(columns => `socket:[${columns[9]}]`)
    const pids = [child.pid, ...running().map(line => parseInt(line))]
    const open = spawnSync('ls', ['-l', ...pids.map(pid => `/proc/${pid}/fd`)], { encoding: 'utf8' }).stdout
    child.kill()
    await done
    assert.deepEqual([open.includes('socket:'), sockets.filter(socket => open.includes(socket))], [true, []])
  })

  test('the browser checks certificates', async () => {
    site.serve(() => lateShell())
    const { stderr } = await cli([shortLink(1), ...UNPACED_FLAGS, '--renderer', 'always'], { env: { HOME: scratch() } })
    assert.match(stderr, /ERR_CERT_AUTHORITY_INVALID.*browser_failed/)
  })

  for (const signal of ['SIGINT', 'SIGHUP', 'SIGKILL']) {
    test(`no browser, and no profile, outlives a host that ends by ${signal}`, async () => {
      await until(() => running().length === 0)
      site.serve(() => olderPost(''))
      const { child, done } = start([shortLink(1), ...UNPACED_FLAGS, '--renderer', 'always'])
      await until(() => site.articleRequests().length > 0)
      assert.notEqual(running().length, 0)
      child.kill(signal)
      await done
      await until(() => running().length === 0 && profilesLeft().length === 0)
    })
  }
})
