import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { cli, codes, library, UNPACED_FLAGS } from './support/doors.mjs'
import { album, ALBUM, DELETED, longLink, midOf, post, PROSE, range, shortLink } from './support/pages.mjs'
import { articlesIn, readArticle, scratch } from './support/scratch.mjs'
import { json, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const fetchedMids = () => site.articleRequests().map(({ url }) => midOf(url))
const listRequests = () => site.asked(/appmsgalbum/).length

test('five unchanged albums of 200 cost five requests, and what is new is all that is printed', async () => {
  const serve = extra => {
    const mids = id => range(200 + (id === 2 ? extra : 0), id * 1000).reverse()
    site.serve(request => album(mids(Number(request.url.searchParams.get('album_id'))))(request))
  }
  const flags = ['--output-dir', scratch(), ...UNPACED_FLAGS]
  serve(0)
  await cli([...range(5).map(id => ALBUM.replace(/\d+$/, id)), ...flags])
  serve(0)
  const same = await cli(['update', ...flags])
  assert.deepEqual([same.status, same.stdout, site.requests.length], [0, '', 5])
  serve(2)
  const { stdout, stderr } = await cli(['update', ...flags])
  assert.deepEqual(
    [stdout, stderr, site.requests.length],
    ['山野合集: 2 new\n  2024-03-05 文章 2201\n  2024-03-05 文章 2200\n', '', 7],
  )
})

test('an album is read only as far as its stated size demands, in either order', async t => {
  const even = range(100).map(number => 2 * number)
  for (const [name, before, after, requests] of [
    ['oldest first, unchanged', even, even, 1],
    ['oldest first, two at the end', even, [...even, 300, 302], 2],
    ['oldest first, one in the middle', even, even.toSpliced(30, 0, 61), 3],
    ['oldest first, in the middle and at the end', even, [...even.toSpliced(30, 0, 61), 300], 7],
    ['newest first, more than a page', even.toReversed(), [...even, ...range(25, 300)].toReversed(), 2],
    ['newest first, one on the third page', even.toReversed(), even.toReversed().toSpliced(45, 0, 111), 3],
    ['newest first, one in and one out', even.toReversed(), [300, ...even.toReversed().toSpliced(70, 1)], 5],
  ]) {
    const { scrape, scraper } = library(t, { maxArticles: 200 })
    site.serve(album(before))
    await scrape({ url: ALBUM })
    site.serve(album(after))
    const { failures, lists } = await scraper.update()
    assert.deepEqual(
      [fetchedMids(), listRequests(), failures],
      [after.filter(mid => !before.includes(mid)), requests, []],
      name,
    )
    const entries = readArticle(lists[0].file).body.match(/^\d+\. .*/gm)
    assert.equal(entries.length, new Set([...before, ...after]).size, name)
    site.serve(album(after))
    assert.deepEqual([(await scraper.update()).news, site.requests.length], [[], 1], name)
  }
})

test('update retries what failed, and leaves what the user deleted or did not ask for', async t => {
  const timeOf = mid => Date.UTC(2019 + mid, 5) / 1000
  const { scrape, scraper, folder } = library(t, { maxRetries: 0 })
  site.serve(album([5, 4, 3, 2, 1], { timeOf, special: { 3: { status: 500 }, 5: DELETED } }))
  await scrape({ url: ALBUM, since: '2021' })
  rmSync(join(folder, '文章 2.md'))
  site.serve(album([6, 5, 4, 3, 2, 1], { timeOf }))
  assert.deepEqual([codes(await scraper.update()), fetchedMids()], [[], [6, 3]])
})

test('an update that meets its ceiling is continued by the next', async t => {
  const { scrape, scraper, folder } = library(t)
  site.serve(album([1]))
  await scrape({ url: ALBUM })
  site.serve(album(range(26).reverse()))
  const pendings = [
    (await scraper.update()).pending,
    (await scraper.update()).pending,
    (await scraper.update()).pending,
  ]
  assert.deepEqual(
    [pendings.map(Boolean), articlesIn(folder).length, fetchedMids().length],
    [[true, true, false], 26, 25],
  )
})

test('a contents page marks a saved article that has been withdrawn', async t => {
  const { scrape, scraper } = library(t)
  site.serve(album([2, 1]))
  await scrape({ url: ALBUM })
  site.serve(album([2, 1], { special: { 1: DELETED } }))
  await scrape({ url: longLink(1), refresh: true })
  assert.match(
    readArticle((await scraper.update()).lists[0].file).body,
    /1\. \[文章 1\].*（原文已删除）\n2\. \[文章 2\].*15\n/,
  )
})

const FEEDS = {
  'RSS with full text': mids => {
    const text = `<![CDATA[<div id="js_content"><p>${PROSE}<a href="${shortLink(9)}">旧文</a></p></div>]]>`
    const item = mid =>
      `<item><title>文章 ${mid}</title><link>${shortLink(mid)}</link><pubDate>Tue, 05 Mar 2024 01:00:00 GMT</pubDate><description>${text}</description></item>`
    return `<?xml version="1.0"?>\n<rss version="2.0"><channel><title>订阅</title>${mids.map(item).join('')}</channel></rss>`
  },
  Atom: mids => {
    const entry = mid =>
      `<entry><title>文章 ${mid}</title><link href="${shortLink(mid)}"/><updated>2024-03-05T01:00:00.000Z</updated></entry>`
    return `\ufeff<feed xmlns="http://www.w3.org/2005/Atom"><title>订阅</title>${mids.map(entry).join('')}</feed>`
  },
  JSON: mids =>
    json({
      title: '订阅',
      items: mids.map(mid => ({ id: '1', url: shortLink(mid), date_published: '2024-03-05T01:00:00Z' })),
    }),
}
for (const [name, feedOf] of Object.entries(FEEDS)) {
  test(`${name} of WeChat links is a list, and is followed`, async t => {
    const serve = mids =>
      site.serve(({ url }) => (url.host === 'example.com' ? feedOf(mids) : post({ mid: midOf(url) })))
    const [{ scrape, scraper, folder }, url] = [library(t), 'https://example.com/feeds/all']
    serve([2, 1])
    assert.deepEqual((await scrape({ url, since: '2025', preview: true })).listed, [])
    assert.match((await scraper.update()).advice, /follows no album or feed/)
    await scrape({ url })
    assert.deepEqual(articlesIn(folder), ['文章 1.md', '文章 2.md'])
    serve([3, 2])
    const { news } = await scraper.update()
    assert.deepEqual(
      [news.map(({ title, articles }) => [title, articles.length]), site.requests.length],
      [[['订阅', 1]], 2],
    )
  })
}

test("another site's feed says what it is", async t => {
  site.serve(() => '<rss><channel><item><link>https://example.com/1</link></item></channel></rss>')
  assert.match((await library(t).scrape({ url: 'https://example.com/feed' })).failures[0].message, /use web_feed/)
})
