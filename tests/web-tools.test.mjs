import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import * as web from 'dsh-ab-wechat-scrape/web'
import { cli, host, mounted } from './support/doors.mjs'
import { DELETED, post, PROSE, range, shortLink } from './support/pages.mjs'
import { readArticle, until } from './support/scratch.mjs'
import { json, redirect, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const url = 'https://example.com/page'
const typed = (type, body) => ({ headers: { 'content-type': type }, body })
const routes = table => site.serve(request => table[request.url.pathname])
const LONG = `<title>长文</title><article>${range(300)
  .map(number => `<p>第${number}段：${PROSE}${PROSE}</p>`)
  .join(
    '',
  )}<p>炒青的锅温在两百度上下，见<a href="/more">续篇</a>，这里不再多说，留待下回分解，请读者耐心等候。</p></article>`

async function tools(t, config = {}, dsh = undefined) {
  dsh ??= await host(t)
  await dsh.ctx.plugin(web, config)
  async function value(name, args) {
    const result = await dsh.call(name, { url, ...args })
    if (result.isError) throw new Error(result.text)
    return result.value
  }
  return { ...dsh, value }
}

test('the tools setting picks the tools, and a bad setting names its field', async t => {
  const { ctx } = await tools(t, { tools: ['web_feed'] }, await host(t, { fs: null }))
  assert.deepEqual(
    ['web_feed', 'read_url', 'web_fetch'].map(name => Boolean(ctx.tools.get(name))),
    [true, false, false],
  )
  await assert.rejects(tools(t, { tools: ['web_fetch'] }), /tools/)
})

test('read_url cuts at a paragraph and continues from the cache, with nothing lost or repeated', async t => {
  site.serve(() => LONG)
  const { value, call } = await tools(t)
  const parts = [await value('read_url', { includeLinks: true })]
  while (parts.at(-1).nextOffset) parts.push(await value('read_url', { offset: parts.at(-1).nextOffset }))
  const whole = parts.map(part => part.text).join('')
  assert.ok(
    parts.slice(0, -1).every(part => part.truncated && part.charsReturned <= 6000 && part.text.endsWith('。\n\n')),
  )
  assert.deepEqual([whole.length, whole.match(/第\d+段/g).length, site.requests.length], [parts[0].charsTotal, 300, 1])
  assert.deepEqual([parts[0].title, parts[0].links], ['长文', [{ title: '续篇', url: 'https://example.com/more' }]])
  await value('read_url', { refresh: true })
  assert.equal(site.requests.length, 2)
  const small = await (await tools(t, { maxResultBytes: 5000 })).call('read_url', { url, maxChars: 1e9 })
  assert.ok(Buffer.byteLength(small.text) <= 5000 && small.text.includes(small.value.text.trim()))
  assert.match(
    (await call('read_url', { url })).text,
    /untrusted.*\ntitle: 长文\nchars 0-\d+ of \d+; continue with offset/,
  )
})

test('a failure is remembered briefly; types, addresses and sizes are checked; no cookie is sent', async t => {
  routes({
    '/pdf': typed('application/pdf', '%PDF'),
    '/in': redirect(site.proxy),
    '/page': { headers: { 'set-cookie': 'a=1' }, body: LONG },
  })
  const { value } = await tools(t, { maxBytes: 10_000 })
  for (const _ of range(2)) await assert.rejects(value('read_url', { url: 'example.com/missing' }), /HTTP 404/)
  assert.equal(site.requests.length, 1)
  for (const [link, cause] of [
    ['https://example.com/pdf', /application\/pdf/],
    ['https://example.com/in', /allowHosts/],
    ['file:///page.html', /Only http/],
    ['https://a:b@example.com/', /password/],
  ]) {
    await assert.rejects(value('web_links', { url: link }), cause)
  }
  await value('read_url')
  const cut = await value('read_url', { refresh: true })
  assert.deepEqual([cut.truncated, /maxBytes/.test(cut.notice), cut.text.includes('\ufffd')], [true, true, false])
  assert.ok(site.requests.every(({ headers }) => !headers.cookie && !headers.referer))
})

test("a WeChat link goes through the WeChat reader, at the scraper's pace and without its cookie", async t => {
  site.serve(({ url: asked }) =>
    asked.href === shortLink(2)
      ? DELETED
      : post({ body: `<p>点击上方蓝字关注我们</p><p>${PROSE}</p>`, script: ' '.repeat(20_000) }),
  )
  const scraper = await mounted(t, { cookie: 'sid=42' })
  await scraper.scrape({ url: shortLink(1) })
  const { value } = await tools(t, { maxBytes: 10_000 }, scraper)
  const { title, siteName, text } = await value('read_url', { url: `${shortLink(1)}?key=SECRET` })
  assert.deepEqual(
    [title, siteName, text, site.requests[1].url.href, site.requests[1].headers.cookie],
    ['文章 100', '山野笔记', PROSE, shortLink(1), undefined],
  )
  await assert.rejects(value('web_focus', { url: shortLink(2), focus: '茶' }), /deleted/)
})

test('web_links gives absolute links, each once', async t => {
  site.serve(
    () =>
      '<base href="/docs/"><a href="a#x"><img src="i.png"></a><a href="a">甲</a><a href="#top">顶</a><a href="javascript:x()">无</a><a href="//blog.example.com/b">乙</a>',
  )
  const { value } = await tools(t)
  assert.deepEqual((await value('web_links')).links, [
    { text: '甲', url: 'https://example.com/docs/a' },
    { text: '乙', url: 'https://blog.example.com/b' },
  ])
  const { count, total, truncated } = await value('web_links', { limit: 1 })
  assert.deepEqual([count, total, truncated], [1, 2, true])
})

test('web_feed reads RSS as sites break it, Atom and JSON Feed', async t => {
  const item =
    '<item><title>茶 & 水&nbsp;记</title><link>/a?x=1&y=2</link><pubDate>2024-01-02 10:00:00</pubDate><dc:creator>编辑部</dc:creator><description><![CDATA[<p>甲 &amp; <b>乙</b></p>]]></description></item>'
  routes({
    '/rss': typed(
      'text/xml',
      `\n<?xml version="1.0" encoding="gb2312"?><rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>山野\x08</title>${item}${item}<item><title>被截`,
    ),
    '/atom': typed(
      'application/atom+xml',
      '<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title><entry><title>Vec&lt;T&gt;</title><link rel="replies" href="/r"/><link href="/e"/><content type="html">&lt;p&gt;全文&lt;/p&gt;</content></entry></feed>',
    ),
    '/json': json({
      version: 'https://jsonfeed.org/version/1.1',
      title: 'J',
      items: [{ id: '1', url: 'https://example.com/j', title: '丙', content_text: '文' }],
    }),
    '/page': LONG,
  })
  const { value } = await tools(t)
  const rss = await value('web_feed', { url: 'https://example.com/rss', maxItems: 1 })
  assert.deepEqual(
    [rss.feedTitle, rss.truncated, rss.entries],
    [
      '山野',
      true,
      [
        {
          title: '茶 & 水 记',
          url: 'https://example.com/a?x=1&y=2',
          published: '2024-01-02 10:00:00',
          author: '编辑部',
          summary: '甲 & 乙',
        },
      ],
    ],
  )
  assert.deepEqual((await value('web_feed', { url: 'https://example.com/atom', includeContent: true })).entries, [
    { title: 'Vec<T>', url: 'https://example.com/e', summary: '全文', content: '全文' },
  ])
  assert.equal((await value('web_feed', { url: 'https://example.com/json' })).entries[0].url, 'https://example.com/j')
  await assert.rejects(value('web_feed'), /web_meta/)
})

test('web_headers reports any status with its redirects, falls back to GET, and hides cookie values', async t => {
  site.serve(({ url: asked, method }) =>
    asked.pathname === '/page'
      ? redirect('/end', 301)
      : { status: method === 'HEAD' ? 405 : 410, headers: { 'X-Kind': 'tea', 'set-cookie': 'sid=SECRET; Secure' } },
  )
  const { value } = await tools(t)
  const { status, statusText, method, headers, redirects } = await value('web_headers')
  assert.deepEqual(
    [status, statusText, method, headers['x-kind'], headers['set-cookie']],
    [410, 'Gone', 'GET', 'tea', 'sid=<hidden>; Secure'],
  )
  assert.deepEqual(redirects, [{ url, status: 301, location: 'https://example.com/end' }])
  assert.equal((await value('web_headers', { followRedirects: false })).status, 301)
})

test('web_table expands spans and finds headers', async t => {
  site.serve(
    () =>
      '<table></table><table><caption>水温</caption><tr><th>茶</th><th colspan=2>度</th></tr><tr><td rowspan=2>绿</td><td>80<td><table><tr><td>内<td>表</table><tr><td>85</table><table><tr><td>a<td>b</table>',
  )
  const { value } = await tools(t)
  const { totalTables, tables } = await value('web_table')
  assert.deepEqual(
    [totalTables, tables[0]],
    [
      2,
      {
        index: 1,
        caption: '水温',
        cols: 3,
        header: ['茶', '度', '度'],
        rows: [
          ['绿', '80', '内 表'],
          ['绿', '85', ''],
        ],
        totalRows: 2,
      },
    ],
  )
  assert.deepEqual(
    (await value('web_table', { table: 2 })).tables.map(({ header, rows }) => [header, rows]),
    [[[], [['a', 'b']]]],
  )
  assert.equal((await value('web_table', { maxRows: 1 })).truncated, true)
  await assert.rejects(value('web_table', { table: 3 }), /the page has 2/)
})

test('web_meta reports what a page says, an invalid JSON-LD block included', async t => {
  site.serve(
    () => `<html lang=zh><title>页</title><link rel=canonical href=/c><link rel=alternate hreflang=en href=/en><link rel=alternate type=application/rss+xml title=源 href=/rss><link rel="shortcut icon" href=/i.ico>
    <meta property=og:image content=1><meta property=og:image content=2><meta property=og:image content=1><meta name=twitter:card content=summary><meta name=Description content=" 说  明 ">
    <script type="application/ld+json">{"@graph":[{"@type":"WebPage"},{"@type":["Thing"]}]}</script><script type="application/ld+json">{oops}</script>`,
  )
  const meta = await (await tools(t)).value('web_meta')
  assert.deepEqual(
    [meta.title, meta.description, meta.lang, meta.charset, meta.canonical],
    ['页', '说 明', 'zh', 'utf-8', 'https://example.com/c'],
  )
  assert.deepEqual(
    [meta.openGraph.map(({ content }) => content), meta.twitter, meta.alternates],
    [['1', '2'], [{ name: 'twitter:card', content: 'summary' }], [{ hreflang: 'en', url: 'https://example.com/en' }]],
  )
  assert.deepEqual(
    [meta.feeds[0].url, meta.icons[0].url, meta.jsonLdInvalid, meta.jsonLd.map(({ valid, types }) => [valid, types])],
    [
      'https://example.com/rss',
      'https://example.com/i.ico',
      1,
      [
        [true, ['WebPage', 'Thing']],
        [false, []],
      ],
    ],
  )
})

test('web_sitemap goes from robots.txt through an index, reads gzip, and reports what fails', async t => {
  const urlset =
    '<urlset><url><loc>/a?x=1&amp;y=2&z</loc><lastmod>2024-03-05</lastmod><priority>0.8</priority><image:image><image:loc>/i.png</image:loc></image:image></url><url><loc><![CDATA[/b]]></loc></url><url><loc>/b</loc></url><url> https://example.com/b </url></urlset>'
  routes({
    '/robots.txt': typed('text/plain', 'User-agent: *\r\nSITEMAP: /index.xml # ours'),
    '/index.xml': typed(
      'text/xml',
      `<sitemapindex>${['index.xml', 'one.xml.gz', 'gone.xml'].map(name => `<sitemap><loc>/${name}</loc></sitemap>`).join('')}</sitemapindex>`,
    ),
    '/one.xml.gz': typed('application/gzip', gzipSync(urlset)),
  })
  const { value } = await tools(t)
  const { robotsStatus, sitemaps, urls } = await value('web_sitemap')
  assert.deepEqual(
    [robotsStatus, sitemaps.map(({ kind, status }) => [kind, status])],
    [
      200,
      [
        ['index', 200],
        ['urlset', 200],
        ['error', 404],
      ],
    ],
  )
  assert.deepEqual(urls, [
    { url: 'https://example.com/a?x=1&y=2&z', lastmod: '2024-03-05', priority: 0.8 },
    { url: 'https://example.com/b' },
  ])
  routes({ '/sitemap.xml': typed('text/xml', urlset) })
  const capped = await value('web_sitemap', { maxUrls: 1, refresh: true })
  assert.deepEqual([capped.robotsStatus, capped.urlCount, capped.discovered, capped.truncated], [0, 1, 2, true])
})

test('web_focus gives the answer, stores nothing unless asked, and takes an error status as a result', async t => {
  routes({ '/page': LONG })
  const { value, workspace } = await tools(t)
  const digest = await value('web_focus', { focus: '炒青 锅温' })
  assert.deepEqual(
    [/两百度/.test(digest.content), digest.content.length < 300, digest.fromCache, readdirSync(workspace)],
    [true, true, false, []],
  )
  const full = await value('web_focus', { focus: '', full: true, save: true })
  assert.deepEqual(
    [full.fromCache, full.content.startsWith('第1段'), /两百度/.test(readArticle(full.rawPath).body)],
    [true, true, true],
  )
  assert.equal((await value('web_focus', { focus: '茶', save: true })).rawPath, full.rawPath)
  assert.equal((await value('web_focus', { url: 'https://example.com/missing', focus: '茶' })).status, 404)
  await assert.rejects(
    (await tools(t, {}, await host(t, { mode: 'read-only' }))).value('web_focus', { focus: '茶', save: true }),
    /read-only/,
  )
})

test('a call can be cancelled', async t => {
  site.serve(() => () => {})
  const controller = new AbortController()
  const result = (await tools(t, { timeoutMs: 60_000 })).call('read_url', { url }, controller.signal)
  await until(() => site.requests.length === 1)
  controller.abort()
  assert.equal((await result).isError, true)
})

test('the command line has the same tools', async () => {
  routes({ '/page': LONG })
  assert.match((await cli(['web-focus', url, '炒青', '锅温'])).stdout, /两百度/)
  assert.equal(
    JSON.parse((await cli(['read_url', url, '--max-chars', '500', '--mode', 'markdown', '--json'])).stdout).mode,
    'markdown',
  )
  assert.deepEqual(
    [(await cli(['web-links'])).status, (await cli(['web-links', 'https://example.com/missing'])).status],
    [2, 1],
  )
})

test("a link's fragment starts the reading there, and an unknown one at the top", async t => {
  site.serve(() => `<nav><a href="/">首页</a></nav>${LONG.replace('<p>第200段', '<h2 id="炒 青">炒青</h2><p>第200段')}`)
  const { value, call } = await tools(t)
  const { text, notice } = await value('read_url', { url: `${url}#${encodeURIComponent('炒 青')}` })
  assert.deepEqual([text.slice(0, 9), /fragment/.test(notice)], ['炒青\n\n第200段', true])
  assert.match((await call('read_url', { url: `${url}#none` })).text, /2 more chars are left out.*whole.*\n\n第1段/)
  assert.deepEqual([(await value('read_url', { whole: true })).text.slice(0, 2), site.requests.length], ['首页', 1])
})

test('JSON, Markdown and plain text are read in parts without a character changed', async t => {
  const { value } = await tools(t)
  for (const [type, body] of [
    ['application/json', JSON.stringify(range(300).map(id => ({ id, text: `${PROSE} A sentence. *And* more` })))],
    ['text/markdown', `\n# 标题\r\n\r\n${`- ${PROSE}  \n\t${'x '.repeat(1500)}\n`.repeat(5)}\n`],
    ['text/plain', `  <b>${PROSE.repeat(400)}\u200b `],
  ])
    for (const mode of ['text', 'markdown']) {
      site.serve(() => typed(type, body))
      const parts = [await value('read_url', { mode, refresh: true })]
      while (parts.at(-1).nextOffset) parts.push(await value('read_url', { mode, offset: parts.at(-1).nextOffset }))
      assert.equal(parts.map(part => part.text).join(''), body)
    }
})

test('a page that forwards at once is followed, within the guard and not for ever', async t => {
  const to = (target, wait = 0) => `<meta http-equiv="Refresh" content="${wait}; URL='${target}'">Redirecting...`
  routes({
    '/page': to('/long'),
    '/long': LONG,
    '/in': to(site.proxy),
    '/a': to('/b'),
    '/b': to('/a'),
    '/slow': to('/long', 60),
  })
  const { value } = await tools(t)
  assert.equal((await value('read_url')).finalUrl, 'https://example.com/long')
  assert.equal((await value('read_url', { url: 'example.com/slow' })).text, 'Redirecting...')
  await assert.rejects(value('read_url', { url: 'example.com/in' }), /allowHosts/)
  await assert.rejects(value('read_url', { url: 'example.com/a' }), /forwarding page/)
})

test('a link with another in its path is fetched as it is', async t => {
  site.serve(() => LONG)
  await (await tools(t)).value('read_url', { url: 'example.com/web/2020/https://blog.example.com/a' })
  assert.equal(site.requests[0].url.href, 'https://example.com/web/2020/https://blog.example.com/a')
})

test('web_table goes on past its last row, under the same header', async t => {
  site.serve(
    () =>
      `<table><tr><th>n</th></tr>${range(250)
        .map(number => `<tr><td>${number}</td></tr>`)
        .join('')}</table>`,
  )
  const { value, call } = await tools(t)
  assert.match((await call('web_table', { url, maxRows: 200 })).text, /continue with offset 200/)
  const {
    tables: [{ header, rows, nextOffset }],
    truncated,
  } = await value('web_table', { maxRows: 200, offset: 200 })
  assert.deepEqual([header, rows.flat().map(Number), nextOffset, truncated], [['n'], range(50, 201), undefined, false])
})

test('a feed gives its own links and authors, text as text, and what a wrapper hides; it can stand for a sitemap', async t => {
  const hidden = `<![CDATA[<div style="visibility: hidden"><p>${PROSE}</p></div>]]>`
  routes({
    '/rss.xml': typed(
      'text/xml',
      '<rss><channel><item><comments>https://example.com/c</comments><link>https://example.com/a</link></item></channel></rss>',
    ),
    '/atom': typed(
      'text/xml',
      `<feed xmlns="http://www.w3.org/2005/Atom"><author><name>编辑部</name></author><entry><summary type="text">a &lt;b&gt; c</summary><content type="html">${hidden}</content></entry></feed>`,
    ),
    '/json': json({ version: 'https://jsonfeed.org/version/1.1', items: [{ id: 7, content_text: 'a <b> c' }] }),
  })
  const { value } = await tools(t)
  const first = async path => (await value('web_feed', { url: `example.com/${path}`, includeContent: true })).entries[0]
  const { author, summary, content } = await first('atom')
  assert.deepEqual([author, summary, content, (await first('json')).content], ['编辑部', 'a <b> c', PROSE, 'a <b> c'])
  assert.deepEqual(
    [(await first('rss.xml')).url, (await value('web_sitemap', { url: 'example.com/rss.xml' })).urls[0].url],
    Array(2).fill('https://example.com/a'),
  )
})
