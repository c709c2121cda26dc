import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { codes, library, mounted, statuses } from './support/doors.mjs'
import {
  album,
  ALBUM,
  BIZ,
  DELETED,
  longLink,
  midOf,
  post,
  PROSE,
  range,
  shortLink,
  VERIFICATION,
} from './support/pages.mjs'
import { articlesIn, readArticle } from './support/scratch.mjs'
import { json, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const fetchedMids = () => site.articleRequests().map(({ url }) => midOf(url))
const listRequests = () => site.asked(/appmsgalbum/).length

test('an album of 21 whose last page is a lone object is saved whole; a new item in its middle costs one request', async t => {
  site.serve(album(range(21)))
  const { scrape, folder } = await mounted(t, { maxArticles: 50 })
  const { lists, pending } = await scrape({ url: ALBUM })
  assert.deepEqual([articlesIn(folder).length, pending, listRequests()], [21, 0, 2])
  assert.deepEqual(lists, [
    {
      url: ALBUM,
      title: '山野合集',
      total: 21,
      found: 21,
      links: range(21).map(mid => longLink(mid)),
      file: join(folder, 'albums', '山野合集.md'),
    },
  ])
  site.serve(album(range(21).toSpliced(10, 0, 99)))
  await scrape({ url: ALBUM })
  assert.deepEqual([fetchedMids(), articlesIn(folder).length], [[99], 22])
})

test('the same call walks on until nothing is pending, and lists each page once', async t => {
  site.serve(album(range(45), { special: { 3: DELETED, 4: post({ body: '空' }) } }))
  const { tool, folder } = await mounted(t)
  const results = []
  for (const _ of range(5)) results.push(await tool({ url: ALBUM }))
  assert.deepEqual(
    results.map(({ value }) => value.pending),
    [35, 25, 15, 5, 0],
  )
  assert.ok(results[0].text.includes(`call again with next: "${results[0].value.next}"`))
  assert.match(results[0].text, /deleted.*\n- 2023-11-15 文章 3\n.*Among the pending:\n2023-11-15 文章 11\n/s)
  assert.deepEqual(
    [fetchedMids(), listRequests(), articlesIn(folder).length, results.flatMap(({ value }) => codes(value))],
    [range(45), 3, 43, ['deleted', 'empty']],
  )
  site.serve(album(range(45)))
  await tool({ url: ALBUM })
  assert.deepEqual(fetchedMids(), [4], 'a withdrawn item is not asked for again')
})

test('items that always fail do not block the way, and a refresh walks on too', async t => {
  site.serve(album(range(4), { special: { 1: { status: 500 }, 2: { status: 500 } } }))
  const { scrape, folder } = library(t, { maxArticles: 2, maxRetries: 0 })
  for (const _ of range(3)) await scrape({ url: ALBUM })
  assert.equal(articlesIn(folder).length, 2)
  site.serve(album(range(4)))
  const pending = [
    (await scrape({ url: ALBUM, refresh: true })).pending,
    (await scrape({ url: ALBUM, refresh: true })).pending,
  ]
  assert.deepEqual([pending, fetchedMids()], [[2, 0], range(4)])
})

test('one refusal costs one article; a second ends the call; a later call finishes the rest', async t => {
  for (const [refused, saved, pending] of [
    [[3], 4, 0],
    [[3, 4], 2, 1],
  ]) {
    site.serve(album(range(5), { special: Object.fromEntries(refused.map(mid => [mid, VERIFICATION])) }))
    const { scrape, folder } = library(t)
    const value = await scrape({ url: ALBUM })
    assert.deepEqual(
      [codes(value), articlesIn(folder).length, value.pending, /Wait/.test(value.advice)],
      [refused.map(() => 'blocked'), saved, pending, pending > 0],
    )
    site.serve(album(range(5)))
    await scrape({ url: ALBUM })
    assert.deepEqual([articlesIn(folder).length, fetchedMids().length], [5, 5 - saved])
  }
})

test('a refused list page leaves the rest pending, and the next call asks for that page', async t => {
  const whole = album(range(25))
  site.serve(request => (request.url.searchParams.has('begin_msgid') ? VERIFICATION : whole(request)))
  const { scrape, folder } = library(t, { maxArticles: 50 })
  const value = await scrape({ url: ALBUM })
  assert.deepEqual([codes(value), value.pending], [['blocked'], 5])
  site.serve(whole)
  await scrape({ url: ALBUM })
  assert.deepEqual([articlesIn(folder).length, listRequests()], [25, 1])
})

test('a date range, in Beijing days and any spelling, keeps other items from being fetched', async t => {
  const times = [
    '2022-06-01T12:00',
    '2023-02-28T23:59',
    '2023-03-01T00:00',
    '2023-12-31T23:59',
    '2024-01-01T00:00',
  ].map(time => Date.parse(`${time}+08:00`) / 1000)
  const spellings = [
    ['2023-03-01', '2023-12-31'],
    ['2023/3/1', '2023'],
    ['2023年3月', '2023年12月31日'],
    ['２０２３．０３．０１', '20231231'],
    ['March 1, 2023', '2023-12-31T08:00:00Z'],
  ]
  for (const [since, until] of spellings) {
    site.serve(album(range(5), { timeOf: mid => times[mid - 1] }))
    assert.deepEqual(
      [(await library(t).scrape({ url: ALBUM, since, until })).pending, fetchedMids()],
      [0, [3, 4]],
      since,
    )
  }
  for (const [since, until, cause] of [
    ['01/02/2024', '', /more than one order/],
    ['2023-02-30', '', /not a date/],
    ['2024', '2023', /after until/],
  ]) {
    await assert.rejects(library(t).scrape({ url: ALBUM, since, until }), cause)
  }
})

test('a short walk, a cursor that is ignored, and an unknown album are reported', async t => {
  site.serve(album(range(3), { total: 5 }))
  assert.deepEqual(codes(await library(t).scrape({ url: ALBUM })), ['list_incomplete'])
  const stuck = album(range(30))
  site.serve(({ url }) => stuck({ url: new URL(url.href.replace('begin_msgid', 'ignored')) }))
  assert.deepEqual(
    [codes(await library(t, { maxArticles: 50 }).scrape({ url: ALBUM })), listRequests()],
    [['list_incomplete'], 2],
  )
  site.serve(() => json({ base_resp: { ret: 10004 } }))
  const { failures, pending } = await library(t).scrape({ url: ALBUM })
  assert.deepEqual([failures[0].code, pending], ['bad_link', 0])
})

test('maxListPages bounds the pages of an album in one call', async t => {
  site.serve(album(range(30)))
  assert.deepEqual(
    [(await library(t, { maxListPages: 1, maxArticles: 50 }).scrape({ url: ALBUM })).pending, listRequests()],
    [10, 1],
  )
})

test("an account's home page is read through all its tabs", async t => {
  const entry = mid => ({ title: `文章 ${mid}`, link: longLink(mid), sendtime: 1_700_000_000 })
  const tabs = [range(25), [30, 2]]
  site.serve(({ url, method }) => {
    if (url.pathname === '/s') return post({ mid: midOf(url) })
    if (method === 'GET')
      return `<h2 class="rich_media_title">主页</h2><script>cgiData.appmsg_list = ${JSON.stringify({ appmsg_list: [entry(1)], cate_list: [{ cname: '甲' }, { cname: '乙' }] })};</script>`
    const rest = tabs[url.searchParams.get('cid')].slice(url.searchParams.get('begin'))
    return json({
      base_resp: { ret: 0 },
      appmsg_list: rest.slice(0, 20).map(entry),
      has_more: Number(rest.length > 20),
    })
  })
  const { lists } = await library(t, { maxArticles: 50 }).scrape({
    url: `https://mp.weixin.qq.com/mp/homepage?__biz=${BIZ}&hid=1&scene=18`,
  })
  assert.deepEqual([lists[0].title, fetchedMids()], ['主页', [...range(25), 30]])
})

test("any page's article links are saved, and its next page is followed only with maxListPages", async t => {
  const answer = ({ url }) => {
    const page = Number(url.searchParams.get('page') ?? 1)
    if (url.host === 'example.com')
      return `<title>收藏</title><a href="${shortLink(page)}">甲</a><a href="${shortLink(9)}">乙</a><a href="?page=${(page % 3) + 1}">下一页 »</a>`
    return post({ mid: midOf(url) })
  }
  for (const [maxListPages, mids] of [
    [0, [1, 9]],
    [2, [1, 9, 2]],
    [50, [1, 9, 2, 3]],
  ]) {
    site.serve(answer)
    const { pending } = await library(t, { maxListPages }).scrape({ url: 'https://example.com/' })
    assert.deepEqual([fetchedMids(), pending], [mids, 0])
  }
})

test('list takes the links of an article in its place, one level deep', async t => {
  const inner = {
    1: post({ mid: 1, body: `<p>${PROSE}<a href="${shortLink(2)}">二</a><a href="${shortLink(3)}">三</a></p>` }),
    3: `<a href="${shortLink(4)}">四</a><a href="${shortLink(5)}">五</a>`,
  }
  site.serve(({ url }) => inner[midOf(url)] ?? post({ mid: midOf(url) }))
  const { scrape, folder } = library(t)
  const value = await scrape({ url: shortLink(1), list: true })
  assert.deepEqual([articlesIn(folder), codes(value), fetchedMids()], [['文章 2.md'], ['unrecognised'], [1, 2, 3]])
})

test('named links beyond the ceiling are pending, and saved ones use none of it', async t => {
  site.serve(album([]))
  const { scrape } = library(t, { maxArticles: 2 })
  const urls = [1, 2, 2, 3].map(shortLink)
  assert.equal((await scrape({ urls })).pending, 1)
  assert.deepEqual(statuses(await scrape({ urls: [...urls, shortLink(4)] })), [
    'existing',
    'existing',
    'saved',
    'saved',
  ])
})

test("an album's contents page links its files oldest first, keeps dropped ones, and yields to an edit", async t => {
  site.serve(album([3, 1, 2], { special: { 1: DELETED, 2: post({ mid: 2, title: '100% (二) #2' }) } }))
  const { scrape, folder } = library(t)
  const { file } = (await scrape({ url: ALBUM })).lists[0]
  const lines = [
    `[文章 1](${longLink(1)}) 2023-11-15（未保存）（原文已删除）`,
    '[文章 2](../100%25%20%28二%29%20＃2.md) 2023-11-15',
    '[文章 3](../文章%203.md) 2023-11-15',
  ]
  assert.equal(
    readArticle(file).body,
    `# 山野合集\n\n${lines.map((line, index) => `${index + 1}. ${line}\n`).join('')}`,
  )
  site.serve(album([2]))
  await scrape({ url: ALBUM })
  assert.match(readArticle(file).body, /\[文章 3\].*（已从合集撤下）\n/)
  appendFileSync(file, '我的笔记\n')
  rmSync(join(folder, '文章 3.md'))
  assert.equal(basename((await scrape({ url: ALBUM })).lists[0].file), '山野合集 (2).md')
  assert.match(readFileSync(file, 'utf8'), /我的笔记/)
})
