import assert from 'node:assert/strict'
import { test } from 'node:test'
import { codes, library, mounted, statuses } from './support/doors.mjs'
import { post, range, shortLink, sogouHop, sogouResults } from './support/pages.mjs'
import { redirect, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const REFUSED = redirect('https://weixin.sogou.com/antispider/?from=x')

function sogou({ url, headers }, hop = sogouHop) {
  const page = Number(url.searchParams.get('page'))
  if (url.pathname === '/weixin')
    return {
      headers: { 'set-cookie': 'SNUID=abc; Domain=.sogou.com; Path=/' },
      body: sogouResults(range(10, page * 10 - 9), page < 3),
    }
  if (url.pathname === '/link')
    return headers.cookie === 'SNUID=abc' ? hop(parseInt(url.searchParams.get('url').slice(1))) : REFUSED
  return post({ mid: Number(/\d+/.exec(url.searchParams.get('signature') ?? '1')) })
}

test('a query gives ranked results, paging only as far as needed', async t => {
  site.serve(sogou)
  const { value, text } = await (await mounted(t, { searchMaxResults: 15 })).tool({ query: '茶 园' })
  assert.deepEqual(value.search.results[0], {
    title: '文章 1',
    account: '山野笔记',
    snippet: '摘要 1',
    publishTime: '2024-03-05T08:53:20+08:00',
    url: 'https://weixin.sogou.com/link?url=r1..&type=2&query=%E8%8C%B6%20%E5%9B%AD&token=T',
  })
  assert.deepEqual([value.search.results.length, site.requests.length, value.articles], [15, 2, []])
  assert.match(text, /15\. 文章 15/)
})

test("the top results are resolved with the search page's cookies and saved, once", async t => {
  site.serve(sogou)
  const { scrape } = library(t, { searchScrapeTop: 2, cookie: 'sid=42' })
  const { articles } = await scrape({ query: '茶 园' })
  assert.deepEqual(
    articles.map(({ title, temporaryLink }) => [title, temporaryLink]),
    [
      ['文章 1', true],
      ['文章 2', true],
    ],
  )
  const [search, link, article] = site.requests
  assert.deepEqual(
    [link.headers.referer, link.headers['user-agent'], article.headers.cookie],
    [search.url.href, search.headers['user-agent'], 'sid=42'],
  )
  assert.equal(article.url.search, '?src=11&timestamp=17&ver=6&signature=a*b-1=&new=1')
  site.serve(sogou)
  assert.deepEqual([statuses(await scrape({ query: '茶 园' })), site.requests.length], [['existing', 'existing'], 1])
})

test('a result link works as url in a new process, whether Sogou forwards by script or by header', async t => {
  for (const hop of [sogouHop, () => redirect(shortLink(1))]) {
    site.serve(request => sogou(request, hop))
    assert.deepEqual(
      statuses(await library(t).scrape({ url: 'https://weixin.sogou.com/link?url=r1..&type=2&query=茶 园&token=T' })),
      ['saved'],
    )
  }
  site.serve(request => sogou(request, () => redirect('https://example.com/')))
  assert.deepEqual(
    [codes(await library(t).scrape({ url: 'https://weixin.sogou.com/link?url=r1&query=a' })), site.requests.length],
    [['expired'], 2],
  )
})

test('no results and a refusal are different answers', async t => {
  site.serve(() => '<div id="noresult_part1_container">没有找到相关的微信公众号文章</div>')
  const none = await library(t).scrape({ query: '无' })
  assert.deepEqual([none.search.results, none.failures], [[], []])
  for (const refusal of [REFUSED, '', '<p>IP：203.0.113.7</p><input id="seccodeInput">']) {
    site.serve(() => refusal)
    const value = await library(t).scrape({ query: '茶' })
    assert.deepEqual([value.search, codes(value)], [undefined, ['search_blocked']])
    assert.doesNotMatch(value.failures[0].message, /203/)
  }
})

test("Sogou's cool-down does not hold WeChat back", async t => {
  site.serve(({ url }) => (url.pathname === '/weixin' ? REFUSED : post()))
  const { scrape } = library(t, { blockCooldownMs: 3_600_000 })
  await scrape({ query: '茶' })
  assert.deepEqual(statuses(await scrape({ url: shortLink(1) })), ['saved'])
})
