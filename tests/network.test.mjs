import assert from 'node:assert/strict'
import http from 'node:http'
import net from 'node:net'
import { test } from 'node:test'
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { cli, codes, library, mounted, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import { longLink, midOf, olderPost, post, PROSE, range, shortLink, VERIFICATION } from './support/pages.mjs'
import { articlesIn, scratch, until } from './support/scratch.mjs'
import { listen, redirect, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const gzipped = body => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(body) })

const FAULTS = {
  'a rate limit': ['rate_limited', 3, { status: 429 }],
  'a server error': ['http_error', 3, { status: 503 }],
  'a missing page': ['http_error', 1, { status: 404 }],
  'a reset': ['network', 3, response => response.destroy()],
  'a cut-off body': [
    'network',
    3,
    response => response.writeHead(200, { 'content-length': 99_999 }).write(post(), () => response.destroy()),
  ],
  'a cut-off gzip stream': ['network', 3, { ...gzipped(''), body: gzipSync(post()).subarray(0, 200) }],
  'a redirect loop': ['too_many_redirects', 9, redirect(shortLink(2))],
  'a redirect to a file': ['bad_link', 1, redirect('file:///article.html')],
  'a compression bomb': ['too_large', 1, gzipped(Buffer.alloc(40 << 20))],
  'a slow drip': [
    'timeout',
    1,
    response =>
      response.on(
        'close',
        clearInterval.bind(
          null,
          setInterval(() => response.write(' '), 20),
        ),
      ),
  ],
}
for (const [fault, [code, requests, reply]] of Object.entries(FAULTS)) {
  test(`${fault} fails as ${code} after ${requests} request(s), and the batch goes on`, async t => {
    site.serve(({ url }) => (midOf(url) === 2 ? reply : post({ mid: midOf(url) })))
    const { scrape, folder } = await mounted(t, code === 'timeout' ? { timeoutMs: 2000 } : {})
    const value = await scrape({ urls: range(3).map(shortLink) })
    assert.deepEqual(
      [codes(value), articlesIn(folder), site.requests.length],
      [[code], ['文章 1.md', '文章 3.md'], requests + 2],
    )
  })
}

test('a retry heeds Retry-After in both forms, up to the cap', async t => {
  for (const hint of ['3600', new Date(Date.now() + 3_600_000).toUTCString()]) {
    site.serve(() => (site.requests.length === 1 ? { status: 429, headers: { 'retry-after': hint } } : post()))
    // Without the hint, the backoff would outlast the test.
    assert.deepEqual(
      statuses(await library(t, { backoffBaseMs: 3_600_000, maxRetryAfterMs: 200 }).scrape({ url: shortLink(1) })),
      ['saved'],
    )
    assert.ok(site.requests[1].at - site.requests[0].at >= 195)
  }
})

test('two rows share one pace', async t => {
  site.serve(({ url }) => post({ mid: midOf(url) }))
  const rows = await Promise.all([mounted(t, { minIntervalMs: 100 }), mounted(t, { minIntervalMs: 100 })])
  const begun = performance.now()
  await Promise.all(rows.map(({ scrape }) => scrape({ urls: range(3).map(shortLink) })))
  assert.ok(site.requests[5].at - begun >= 500)
})

test("requests carry a browser's headers, and compressed answers are read", async t => {
  site.serve(({ url }) =>
    midOf(url) === 1
      ? gzipped(post({ mid: 1 }))
      : { headers: { 'content-encoding': 'br' }, body: brotliCompressSync(post({ mid: 2 })) },
  )
  assert.deepEqual(statuses(await library(t).scrape({ urls: range(2).map(shortLink) })), ['saved', 'saved'])
  const { headers } = site.requests[0]
  assert.match(headers['user-agent'], /Chrome/)
  assert.deepEqual(
    [headers.referer, headers['sec-fetch-mode'], headers['accept-language'].slice(0, 5), headers.cookie],
    ['https://mp.weixin.qq.com/', 'navigate', 'zh-CN', undefined],
  )
})

test('gzip and deflate are read in every form that a browser reads', async t => {
  const page = Buffer.from(post())
  for (const [encoding, body] of [
    ['deflate', deflateSync(page)],
    ['deflate', deflateRawSync(page)],
    ['gzip', Buffer.concat([gzipSync(page), Buffer.from('\n')])],
    ['x-gzip', Buffer.concat([gzipSync(page.subarray(0, 300)), gzipSync(page.subarray(300))])],
  ]) {
    site.serve(() => ({ headers: { 'content-encoding': encoding }, body }))
    assert.deepEqual(statuses(await library(t).scrape({ url: shortLink(1) })), ['saved'])
  }
})

test(
  "a system with no certificates can still ask, and a system's own roots are trusted",
  { skip: process.platform !== 'linux' },
  async () => {
    site.serve(() => post())
    const none = { SSL_CERT_FILE: '/dev/null', SSL_CERT_DIR: scratch() }
    for (const [url, env] of [
      [shortLink(1), none],
      ['http://example.com/', { ...none, NODE_EXTRA_CA_CERTS: '' }],
      [shortLink(1), { SSL_CERT_FILE: site.caFile, NODE_EXTRA_CA_CERTS: '' }],
    ]) {
      const { status, stderr } = await cli([url, ...UNPACED_FLAGS], { env })
      assert.equal(status, 0, stderr)
    }
  },
)

test('a close-delimited answer that breaks off is incomplete, and is fetched again', async t => {
  const cut = `<!--headTrap<html></html>-->${olderPost(`<p>${PROSE}</p><p>未完`).split('未完')[0]}`
  site.serve(() => response => response.socket.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${cut}`))
  const { scrape } = library(t)
  assert.deepEqual(codes(await scrape({ url: shortLink(1) })), ['incomplete'])
  site.serve(() => post())
  assert.deepEqual(statuses(await scrape({ url: shortLink(1) })), ['saved'])
})

test('a bad setting throws with its code', () => {
  for (const settings of [{ promoPatterns: ['(a'] }, { maxArticles: 0 }, { proxy: 'ftp://me:SECRET@x' }])
    assert.throws(() => library(null, settings), {
      name: 'WechatScrapeError',
      code: 'bad_argument',
      message: /^(?!.*SECRET)(promoPatterns|maxArticles|proxy)/,
    })
})

test("the cookie goes to WeChat's article host alone, on every hop, and the jar lasts across calls", async t => {
  const hops = [
    { status: 302, headers: { location: 'https://example.com/', 'set-cookie': 'seen=1; Path=/' } },
    { status: 302, headers: { location: shortLink(9), 'set-cookie': 'other=1' } },
  ]
  site.serve(({ url }) => hops[site.requests.length - 1] ?? post({ mid: midOf(url) }))
  const { ctx, scrape } = await mounted(t, { cookieCredential: 'WECHAT_COOKIE_SECRET' })
  await assert.rejects(scrape({ url: shortLink(1) }), /cookieCredential/)
  ctx.provide('credentials', { resolve: async () => ({ value: 'Cookie: sid=42\n' }) })
  await scrape({ url: shortLink(1) })
  await scrape({ url: shortLink(2) })
  assert.deepEqual(
    site.requests.map(({ headers }) => headers.cookie),
    ['sid=42', undefined, 'sid=42; seen=1', 'sid=42; seen=1'],
  )
})

test('cookieJar off sends nothing back', async t => {
  site.serve(({ url }) => ({ headers: { 'set-cookie': 'seen=1; Path=/' }, body: post({ mid: midOf(url) }) }))
  await library(t, { cookieJar: false }).scrape({ urls: range(2).map(shortLink) })
  assert.equal(site.requests[1].headers.cookie, undefined)
})

test('a loopback server is refused, by address, by name and by redirect, unless allowHosts names it', async t => {
  let hits = 0
  const local = await listen(http.createServer((_, response) => response.end(post({ mid: ++hits }))))
  site.serve(() => redirect(local))
  const value = await library(t).scrape({ urls: [local, local.replace('127.0.0.1', 'localhost'), shortLink(1)] })
  assert.deepEqual([codes(value), hits], [Array(3).fill('address_refused'), 0])
  assert.deepEqual(statuses(await library(t, { allowHosts: [new URL(local).host] }).scrape({ url: shortLink(1) })), [
    'saved',
  ])
})

test('the proxy setting outranks the variables, and its password goes to the proxy alone', async () => {
  site.serve(() => post())
  const proxy = site.proxy.replace('//', '//me:SECRET@')
  const { status, stdout, stderr } = await cli([shortLink(1), '--proxy', proxy, '--json', ...UNPACED_FLAGS], {
    env: { https_proxy: 'ftp://unusable' },
  })
  assert.deepEqual(
    [status, site.tunnels[0].headers['proxy-authorization'], site.requests[0].headers['proxy-authorization']],
    [0, `Basic ${btoa('me:SECRET')}`, undefined],
  )
  assert.doesNotMatch(stdout + stderr, /SECRET/)
})

test('a SOCKS proxy is handed the name, not an address', async t => {
  const asked = []
  const socks = net.createServer(socket =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]))
      socket.once('data', request => socket.destroy(void asked.push(request.subarray(5, -2).toString())))
    }),
  )
  const value = await library(t, { proxy: (await listen(socks)).replace('http', 'socks5'), maxRetries: 0 }).scrape({
    url: shortLink(1),
  })
  assert.deepEqual([asked, codes(value)], [['mp.weixin.qq.com'], ['network']])
})

test('an untrusted certificate is refused, with the variable to set', async () => {
  site.serve(() => post())
  const { stderr } = await cli([shortLink(1), ...UNPACED_FLAGS], { env: { NODE_EXTRA_CA_CERTS: '' } })
  assert.match(stderr, /not trusted.*NODE_EXTRA_CA_CERTS/)
  assert.deepEqual(site.requests, [])
})

test('verification on a link without chksm gets its own advice and no cool-down', async t => {
  site.serve(({ url }) => (url.searchParams.has('chksm') ? post({ mid: midOf(url) }) : VERIFICATION))
  const value = await library(t, { blockCooldownMs: 3_600_000 }).scrape({
    urls: [longLink(1, ''), longLink(2), longLink(3, ''), longLink(4)],
  })
  assert.deepEqual(
    [codes(value), statuses(value)],
    [
      ['missing_chksm', 'missing_chksm'],
      ['saved', 'saved'],
    ],
  )
  assert.match(value.failures[0].message, /short link/)
})

test('repeated, it counts as a refusal', async t => {
  site.serve(() => VERIFICATION)
  const value = await library(t).scrape({ urls: range(5).map(mid => longLink(mid, '')) })
  assert.deepEqual([value.failures.length, value.pending], [3, 2])
})

// Last, because the cool-down holds for the whole process.
test('a refusal holds every row back, and a cancel ends the wait', async t => {
  site.serve(() => VERIFICATION)
  assert.deepEqual(codes(await library(t, { blockCooldownMs: 3_600_000 }).scrape({ url: shortLink(1) })), ['blocked'])
  const events = []
  const controller = new AbortController()
  const waiting = library(t).scrape(
    { url: shortLink(2) },
    { signal: controller.signal, onProgress: event => events.push(event.type) },
  )
  await until(() => events.includes('wait'))
  controller.abort(new Error('enough'))
  await assert.rejects(waiting, /enough/)
  assert.equal(site.requests.length, 1)
})
