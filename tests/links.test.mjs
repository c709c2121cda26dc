import assert from 'node:assert/strict'
import { test } from 'node:test'
import { codes, library, statuses } from './support/doors.mjs'
import { BIZ, longLink, midOf, notice, post, PROSE, shortLink, VERIFICATION } from './support/pages.mjs'
import { articlesIn, everythingIn, readArticle } from './support/scratch.mjs'
import { redirect, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const LONG = longLink(7)
const TEMPORARY = 'https://mp.weixin.qq.com/s?src=11&timestamp=17&ver=6&signature=a*b-c=&new=1'

const PASTED = [
  [LONG.replaceAll('&', '&amp;'), LONG],
  [LONG.replaceAll('&', '\\x26amp;'), LONG],
  [LONG.replace(/[?&=]/g, '\\$&'), LONG],
  [`"${LONG.replace('https', 'http')}#rd"`, LONG],
  [`<${LONG.replace('https://', '')}>`, LONG],
  [`看看这篇：${LONG}。写得不错`, LONG],
  [`[标题](${LONG}&scene=21#wechat_redirect)`, LONG],
  [LONG.replace('==', '%3D%3D'), LONG],
  [`https://mp.weixin.qq.com/mp/appmsg/show?__biz=${BIZ}&appmsgid=7&itemidx=1&sign=abcdef`, longLink(7, '')],
  [`https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?poc_token=T&target_url=${encodeURIComponent(LONG)}`, LONG],
  [` \u200b${shortLink(1)}?scene=1，`, shortLink(1)],
  [`【分享】${shortLink('a~b')}（来自微信）`, shortLink('a_b')],
  [shortLink(1).replace('https://mp', 'HTTPS://MP'), shortLink(1)],
  [TEMPORARY.replaceAll('&', '&amp;'), TEMPORARY],
]
for (const [pasted, clean] of PASTED) {
  test(`pasted as ${pasted}`, async t => {
    site.serve(() => post())
    const [article] = (await library(t).scrape({ url: pasted })).articles
    assert.deepEqual(
      [site.requests.map(({ url }) => url.href), article.url, readArticle(article.file).url],
      [[clean], clean, clean],
    )
  })
}

test('secrets in a link reach no request, result, event or file', async t => {
  const secrets = '&key=SECRET&pass_ticket=SECRET&uin=SECRET&exportkey=SECRET&sharer_shareid=SECRET'
  site.serve(({ url }) =>
    midOf(url) === 1
      ? post({ body: `<p>${PROSE}<a href="${longLink(9)}${secrets}">上篇</a></p>`, link: longLink(1) + secrets })
      : VERIFICATION,
  )
  const { scrape, folder } = library(t, { cookie: 'session=SECRET' })
  const events = []
  const urls = [
    longLink(1) + secrets,
    longLink(2) + secrets,
    `ftp://mp.weixin.qq.com/s?a=1${secrets}`,
    'https://user:SECRET@example.com/',
    `https://mp.weixin.qq.com/s?x=1${secrets}`,
  ]
  const value = await scrape({ urls }, { onProgress: event => events.push(event) })
  assert.deepEqual(codes(value), ['bad_link', 'bad_link', 'bad_link', 'blocked'])
  assert.doesNotMatch(
    JSON.stringify([value, events, site.requests.map(({ url }) => url)]) + everythingIn(folder),
    /SECRET/,
  )
})

test('a link whose mid is damaged is refused without a request', async t => {
  site.serve(() => post())
  assert.deepEqual([codes(await library(t).scrape({ url: longLink(':2') })), site.requests], [['bad_link'], []])
})

test('a link that opens only in WeChat is explained without a request', async t => {
  site.serve(() => post())
  const { failures } = await library(t).scrape({
    url: `https://mp.weixin.qq.com/mp/profile_ext?action=home&__biz=${BIZ}`,
  })
  assert.deepEqual([failures[0].code, site.requests], ['client_only', []])
  assert.match(failures[0].message, /cannot be listed.*album.*search/)
})

test('a temporary link is marked as such, and an expired one says to search again', async t => {
  site.serve(() => post())
  const [article] = (await library(t).scrape({ url: TEMPORARY })).articles
  assert.deepEqual([article.temporaryLink, readArticle(article.file).temporaryLink], [true, true])
  site.serve(() => notice('链接已过期'))
  assert.match((await library(t).scrape({ url: TEMPORARY })).failures[0].message, /expired\. Search again/)
})

test('the nwr_flag redirect, an interstitial and a moved account all lead to the article, once', async t => {
  const hops = [
    redirect(`${longLink(7)}&nwr_flag=1#wechat_redirect`),
    `<html><body><script>var target = "${LONG.replaceAll('&', '\\x26amp;')}"; window.location.replace(target)</script></body></html>`,
    notice('该公众号已迁移').replace('</body>', `<script>var transferTargetLink = '${LONG}';</script></body>`),
  ]
  for (const hop of hops) {
    site.serve(({ url }) => (url.pathname === '/s' ? post({ mid: 7 }) : hop))
    const { scrape } = library(t)
    assert.equal((await scrape({ url: shortLink(1) })).articles[0].resolvedUrl, LONG)
    assert.deepEqual([statuses(await scrape({ url: shortLink(1) })), site.requests.length], [['existing'], 2])
  }
})

test('an interstitial is followed only to WeChat, and not for ever', async t => {
  const forward = target => `<html><body><script>location.href = '${target}'</script></body></html>`
  const { scrape, folder } = library(t)
  site.serve(() => forward('https://example.com/'))
  assert.deepEqual([codes(await scrape({ url: shortLink(1) })), site.requests.length], [['unrecognised'], 1])
  site.serve(() => forward(shortLink(2)))
  assert.deepEqual(
    [codes(await scrape({ url: shortLink(1) })), site.requests.length, articlesIn(folder)],
    [['too_many_redirects'], 4, []],
  )
})
