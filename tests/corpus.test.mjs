// Real pages, which are not ours to publish. WECHAT_CORPUS names their folder; without it these are skipped.
import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { gunzipSync } from 'node:zlib'
import { convert } from 'dsh-ab-wechat-scrape/core'
import * as web from 'dsh-ab-wechat-scrape/web'
import { codes, host, library, mounted } from './support/doors.mjs'
import { midOf, post, shortLink } from './support/pages.mjs'
import { articlesIn, scratch } from './support/scratch.mjs'
import { json, useStandIn } from './support/stand-in.mjs'

const corpus = process.env.WECHAT_CORPUS
const site = await useStandIn()
const bytesOf = path => gunzipSync(readFileSync(join(corpus, path)))
const rowsOf = folder =>
  readFileSync(join(corpus, folder, 'manifest.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))

describe('real pages', { skip: !corpus && 'WECHAT_CORPUS is not set' }, () => {
  test('each notice gets its own code, and each other kind of page its class', async () => {
    const expected = {
      blocked: 'blocked',
      deleted: 'deleted',
      violation: 'violation',
      unavailable: 'unavailable',
      expired: 'expired',
      param_error: 'bad_link',
      truncated: 'incomplete',
      about: 'unrecognised',
      sogou_blocked: 'search_blocked',
      album_html: 'list',
      album_json: 'list',
      video: 'article',
    }
    for (const { file, kind } of rowsOf('wechat').filter(row => row.kind in expected)) {
      const result = await convert(bytesOf(`wechat/${file}`), { url: shortLink(1) })
      assert.equal(result.code ?? result.kind, expected[kind], file)
    }
  })

  test('a real post that is cut off is incomplete, or else whole', async () => {
    const posts = rowsOf('wechat').filter(
      row => row.capture === 'raw' && /^(article|repost|picture|text)$/.test(row.kind),
    )
    for (const { file, body_offset: body } of posts) {
      const page = bytesOf(`wechat/${file}`)
      const whole = await convert(page)
      for (const end of [(body ?? 0) + 9000, ...[0.2, 0.5, 0.8, 0.97].map(share => page.length * share)]) {
        const cut = await convert(page.subarray(0, end))
        assert.ok(cut.kind === 'failure' || (cut.body === whole.body && cut.id === whole.id), `${file} at ${end}`)
      }
    }
    assert.equal((await convert(bytesOf('wechat/article-28.html.gz').subarray(0, 42_312))).code, 'incomplete')
  })

  test('every real post is rebuilt from its kept source exactly as it was saved', async t => {
    const [pages, { scrape, scraper }] = [scratch(), library(t, { filterAds: false })]
    const rows = rowsOf('wechat').filter(row => row.text_file)
    for (const [index, { file, kind }] of rows.entries()) {
      const bytes = bytesOf(`wechat/${file}`)
      writeFileSync(
        join(pages, `${index}.html`),
        /body|fragment/.test(kind) ? post({ mid: index + 1, body: String(bytes) }) : bytes,
      )
    }
    const { counts } = await scrape({ pages: rows.map((_, index) => join(pages, `${index}.html`)), brief: true })
    assert.ok(counts.saved > 100)
    assert.deepEqual(await scraper.rebuild({ preview: true }), { total: counts.saved, articles: [], failures: [] })
  })

  test('the 77-article album is saved whole; with one file missing, a re-run makes one article request', async t => {
    const pages = [1, 2, 3, 4].map(number => JSON.parse(bytesOf(`wechat/album_json-0${number}.json.gz`)))
    const firstPage = bytesOf('wechat/album_html-02.html.gz')
    const items = pages.flatMap(page => page.getalbum_resp.article_list)
    const answer = ({ url }) => {
      if (url.pathname === '/s') return post({ mid: midOf(url), bizuin: url.searchParams.get('__biz') })
      if (!url.searchParams.has('begin_msgid')) return firstPage
      const rest = items.slice(items.findIndex(item => item.msgid === url.searchParams.get('begin_msgid')) + 1)
      return json({ getalbum_resp: { article_list: rest.slice(0, 20), continue_flag: rest.length > 20 ? '1' : '0' } })
    }
    site.serve(answer)
    const { scrape, folder } = await mounted(t, { maxArticles: 200 })
    const url = rowsOf('wechat').find(row => row.kind === 'album_html').url
    const value = await scrape({ url })
    assert.deepEqual(
      [articlesIn(folder).length, value.lists[0].title, value.lists[0].total, value.failures],
      [77, '微型小说', 77, []],
    )
    rmSync(value.articles[40].file)
    site.serve(answer)
    await scrape({ url })
    assert.deepEqual([site.articleRequests().length, site.requests.length, articlesIn(folder).length], [1, 6, 77])
  })

  test("both of Sogou's layouts, and its forwarding page, are read", async t => {
    for (const [file, count] of [
      ['sogou_results-01', 3],
      ['sogou_results-02', 10],
    ]) {
      site.serve(
        ({ url }) =>
          ({ '/weixin': bytesOf(`wechat/${file}.html.gz`), '/link': bytesOf('wechat/sogou_link-01.html.gz') })[
            url.pathname
          ] ?? post(),
      )
      const value = await library(t, { searchScrapeTop: 1 }).scrape({ query: '知识库' })
      assert.deepEqual(
        [
          value.search.results.filter(result => result.account && result.publishTime).length,
          value.articles.length,
          codes(value),
        ],
        [count, 1, []],
      )
    }
  })

  test('every encoding, feed and sitemap is read', async t => {
    const { ctx, call } = await host(t)
    await ctx.plugin(web, {})
    site.serve(({ url }) => ({
      headers: { 'content-type': url.pathname.includes('.xml') ? 'text/xml' : 'text/html' },
      body: bytesOf(`web${url.pathname}`),
    }))
    const read = {
      encoding: async url => (await call('web_meta', { url })).value.title,
      feed: async url => (await call('web_feed', { url, maxItems: 50 })).value,
      sitemap: async url => (await call('web_sitemap', { url, maxSitemaps: 1 })).value.sitemaps[0].entryCount,
    }
    for (const row of rowsOf('web').filter(({ kind }) => kind in read)) {
      const got = await read[row.kind](`https://example.com/${row.file}`)
      assert.equal(got.totalEntries ?? got, row.entries ?? row.title, row.file)
      assert.doesNotMatch(JSON.stringify(got), /\ufffd/, row.file)
    }
  })
})
