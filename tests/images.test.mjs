import assert from 'node:assert/strict'
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { library, mounted, statuses } from './support/doors.mjs'
import { imageLink, midOf, png, post, PROSE, range, shortLink } from './support/pages.mjs'
import { readArticle } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const withImages = (names, more) =>
  post({ body: `<p>${PROSE}</p>${names.map(name => `<p><img data-src="${imageLink(name)}"></p>`).join('')}`, ...more })
const nameOf = url => url.pathname.split('/')[2]
const imageRequests = () => site.asked(/mmbiz/).map(({ url }) => nameOf(url))
const linksIn = file => [...readArticle(file).body.matchAll(/!\[\]\((.*?)\)/g)].map(match => match[1])

test('images and the cover are stored once, typed by their bytes, and linked by relative paths', async t => {
  const bytes = { a: png('a'), twin: png('a'), cover: Buffer.from('GIF89a cover') }
  site.serve(({ url, headers }) => {
    if (url.host === 'mp.weixin.qq.com')
      return withImages(['a', 'twin', 'a'], { mid: midOf(url), cdn_url: imageLink('cover') })
    return headers.referer || headers.cookie ? png('not allowed') : bytes[nameOf(url)]
  })
  const { scrape, folder } = library(t, { saveImages: true, referer: 'https://example.com/', cookie: 'sid=42' })
  const { file } = (await scrape({ url: shortLink(1) })).articles[0]
  await scrape({ url: shortLink(2) })
  assert.deepEqual([imageRequests().sort(), readdirSync(join(folder, 'images')).length], [['a', 'cover', 'twin'], 2])
  assert.deepEqual(
    linksIn(file).map(link => readFileSync(join(folder, link))),
    Array(3).fill(bytes.a),
  )
  assert.match(readArticle(file).coverFile, /^images\/\w+\.gif$/)
})

test('a failed image keeps its remote link and is reported; a later call completes it, and a deleted one', async t => {
  const answer =
    faults =>
    ({ url }) =>
      url.host === 'mp.weixin.qq.com' ? withImages(['a', 'gone', 'page']) : (faults[nameOf(url)] ?? png(nameOf(url)))
  site.serve(answer({ gone: { status: 404 }, page: '<html>not an image</html>' }))
  const { scrape, folder } = library(t, { saveImages: true })
  const { file, imageFailures } = (await scrape({ url: shortLink(1) })).articles[0]
  assert.deepEqual(
    imageFailures.map(({ url, code }) => [url, code]),
    [
      [imageLink('gone'), 'http_error'],
      [imageLink('page'), 'unsupported_type'],
    ],
  )
  assert.deepEqual(linksIn(file).slice(1), [imageLink('gone'), imageLink('page')])
  rmSync(join(folder, linksIn(file)[0]))
  site.serve(answer({}))
  assert.deepEqual([statuses(await scrape({ url: shortLink(1) })), site.articleRequests()], [['existing'], []])
  assert.deepEqual(
    linksIn(file).map(link => readFileSync(join(folder, link))),
    ['a', 'gone', 'page'].map(png),
  )
  const links = linksIn(file)
  assert.deepEqual(
    [statuses(await library(t, { outputDir: folder }).scrape({ url: shortLink(1), refresh: true })), linksIn(file)],
    [['updated'], links],
  )
})

test('an edited article is not rewritten for its images', async t => {
  site.serve(({ url }) => (url.host === 'mp.weixin.qq.com' ? withImages(['a']) : png('a')))
  const { scrape, folder } = library(t)
  const { file } = (await scrape({ url: shortLink(1) })).articles[0]
  appendFileSync(file, '我的笔记\n')
  await library(t, { outputDir: folder, saveImages: true }).scrape({ url: shortLink(1) })
  assert.deepEqual([linksIn(file), imageRequests()], [[imageLink('a')], []])
})

test('images are fetched several at a time, within a bound, and outside the pace', async t => {
  let [active, most] = [0, 0]
  site.serve(async ({ url }) => {
    if (url.host === 'mp.weixin.qq.com') return withImages(range(30))
    most = Math.max(most, ++active)
    await sleep(30)
    active -= 1
    return png(nameOf(url))
  })
  await library(t, { saveImages: true }).scrape({ url: shortLink(1) })
  assert.ok(most > 1 && most <= 6, String(most))
})

test('an image address passes the guard', async t => {
  site.serve(() => post({ body: `<img data-src="${site.proxy}/a.png">` }))
  const [{ imageFailures }] = (await library(t, { saveImages: true }).scrape({ url: shortLink(1) })).articles
  assert.deepEqual([imageFailures[0].code, site.requests.length], ['address_refused', 1])
})

test('in a dsh with no sandboxed shell, links are kept and the result says why', async t => {
  for (const [shell, cause] of [
    [undefined, /no shell/],
    [{ run: assert.fail }, /not sandboxed/],
  ]) {
    site.serve(() => withImages(['a']))
    const { ctx, tool } = await mounted(t, { saveImages: true })
    if (shell) ctx.provide('shell', shell)
    const { value, text } = await tool({ url: shortLink(1) })
    assert.deepEqual([linksIn(value.articles[0].file), imageRequests()], [[imageLink('a')], []])
    assert.match(text, cause)
  }
})
