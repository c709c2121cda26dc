// Cookies and tokens reach no file, result or log, and the log tells what happened all the same.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as web from 'dsh-ab-wechat-scrape/web'
import { cli, host, UNPACED_FLAGS } from './support/doors.mjs'
import { imageLink, longLink, midOf, png, post, PROSE, range, shortLink, VERIFICATION } from './support/pages.mjs'
import { everythingIn } from './support/scratch.mjs'
import { redirect, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()

test('a cookie that a page echoes, whole or cut short, is in no output and no file', async () => {
  site.serve(({ url, headers: { cookie } }) => {
    const value = cookie.split('=')[1].split(';')[0]
    return [
      `<html><body>Bad cookie: ${cookie}</body></html>`,
      `<html><body>${'x'.repeat(116)} ${value} ${encodeURIComponent(cookie)}</body></html>`,
      post({ title: `致 ${cookie}`, body: `<p>${PROSE}${cookie}</p>` }),
      redirect(`https://example.com/?from=${cookie.split(' ')[1]}`),
    ][midOf(url) - 1]
  })
  const links = range(5).map(mid => longLink(mid))
  const flags = [
    '--cookie',
    'sid=SECRET; slave_sid=SECRETSECRETSECRET%2B',
    '--max-articles',
    '3',
    '--json',
    '--verbose',
  ]
  const { stdout, stderr, folder } = await cli([...links, ...flags, ...UNPACED_FLAGS])
  assert.deepEqual([JSON.parse(stdout).pending, /Bad cookie/.test(everythingIn(folder))], [2, true])
  assert.doesNotMatch(stdout + stderr + everythingIn(folder), /SEC/)
})

test('--verbose logs each request, wait and classification, with no secret', async () => {
  const ticket = '?pass_ticket=SECRET&token=UNKNOWN'
  const answers = [redirect(shortLink(9) + ticket), VERIFICATION, { status: 503 }]
  site.serve(({ url }) =>
    url.host === 'mmbiz.qpic.cn'
      ? png('a')
      : (answers[midOf(url) - 1] ?? post({ body: `<img data-src="${imageLink('a')}&token=UNKNOWN">` })),
  )
  const pace = ['--min-interval-ms', '40', '--block-cooldown-ms', '70']
  const proxy = ['--proxy', site.proxy.replace('//', '//me:SECRET@')]
  const { stderr } = await cli([
    ...range(3).map(mid => shortLink(mid) + ticket),
    ...UNPACED_FLAGS,
    ...pace,
    ...proxy,
    '--verbose',
  ])
  assert.equal(stderr.match(/\] GET \S+\n/g).length, site.requests.length)
  for (const line of [
    /after \d+ ms: HTTP 302/,
    /is a post \(Article/,
    /failed as blocked/,
    /cooling down for 70 ms/,
    /waiting \d+ ms for WeChat/,
    /to try again/,
  ])
    assert.match(stderr, line)
  assert.doesNotMatch(stderr, /SECRET|UNKNOWN/)
  assert.doesNotMatch((await cli([shortLink(4), ...UNPACED_FLAGS])).stderr, /GET/)
})

test('a relative Location header loses its secrets', async t => {
  const { ctx, call } = await host(t)
  await ctx.plugin(web, {})
  site.serve(() => redirect('/s?mid=1&pass_ticket=SECRET&key=SECRET'))
  const { value } = await call('web_headers', { url: shortLink(1), followRedirects: false })
  assert.equal(value.headers.location, '/s?mid=1')
})
