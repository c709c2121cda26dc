import assert from 'node:assert/strict'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { SCRAPE_SETTINGS } from '../lib/generated/tables.js'
import { cli, library, ROOT, start, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import {
  album,
  ALBUM,
  DELETED,
  imageLink,
  longLink,
  midOf,
  png,
  post,
  PROSE,
  range,
  shortLink,
  sogouResults,
} from './support/pages.mjs'
import { articlesIn, readArticle, scratch, until } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()

test('the sample page becomes a file: its path on stdout, progress on stderr', async () => {
  const { status, stdout, stderr, folder } = await cli([join(ROOT, 'examples/sample.html')])
  assert.deepEqual([status, stdout], [0, `${join(folder, '一杯绿茶的泡法.md')}\n`])
  assert.match(stderr, /^saved .*\n1 saved\.\n$/)
  assert.match(readArticle(stdout.trim()).body, /^## 先说水温\n\n\*\*记住\*\*：绿茶怕烫/)
})

test('unlike the plugin, it has no ceiling and saves images', async () => {
  const answer = album(range(25), { special: { 1: post({ mid: 1, body: `<img data-src="${imageLink('a')}">` }) } })
  site.serve(request => (request.url.host === 'mmbiz.qpic.cn' ? png('a') : answer(request)))
  const { folder } = await cli([ALBUM, ...UNPACED_FLAGS])
  assert.deepEqual([articlesIn(folder).length, existsSync(join(folder, 'images'))], [25, true])
  const bounded = await cli([
    ALBUM,
    ...UNPACED_FLAGS,
    '--max-articles',
    '3',
    '--no-save-images',
    '--output-dir',
    'out',
    '--format=text',
    '--json',
  ])
  assert.deepEqual(
    [
      JSON.parse(bounded.stdout).pending,
      articlesIn(join(bounded.cwd, 'out')).length,
      existsSync(join(bounded.cwd, 'out/images')),
    ],
    [22, 3, false],
  )
})

test('a saved page is the same article as its link, and a folder stands for its pages', async t => {
  const cwd = scratch()
  mkdirSync(join(cwd, '网页'))
  for (const mid of range(2)) writeFileSync(join(cwd, '网页', `${mid}.html`), post({ mid }))
  const { folder } = await cli(['网页'], { cwd })
  site.serve(() => DELETED)
  assert.deepEqual(
    statuses(await library(t, { outputDir: folder }).scrape({ urls: range(2).map(mid => longLink(mid)) })),
    ['existing', 'existing'],
  )
})

test('a list of links works however it was saved', async () => {
  const text = `标题,链接\r\n春茶,${shortLink(1)},已读\r\n\r\n"另见 https://example.com/ 和 ${longLink(2)}。"\r\n${shortLink(1)}`
  const gbk = Buffer.concat([
    Buffer.from('b4bab2e8a3ba', 'hex'),
    Buffer.from(shortLink(1)),
    Buffer.from('a1a3', 'hex'),
    Buffer.from(`\r${longLink(2)}`),
  ])
  for (const input of [text, `\ufeff${text}`, Buffer.from(`\ufeff${text}`, 'utf16le'), gbk]) {
    site.serve(({ url }) => post({ mid: midOf(url) }))
    const { status } = await cli(['--from', '-', ...UNPACED_FLAGS], { input })
    assert.deepEqual([status, site.requests.map(({ url }) => url.href)], [0, [shortLink(1), longLink(2)]])
  }
})

test('a result larger than a pipe holds arrives whole', async () => {
  site.serve(() => post({ body: `<p>${PROSE}</p>`.repeat(20_000) }))
  const { stdout } = await cli([shortLink(1), '--json', '--max-chars', '1000000', ...UNPACED_FLAGS])
  assert.equal(JSON.parse(stdout).articles[0].excerpt.split(PROSE).length, 20_001)
})

test('a search prints its results', async () => {
  site.serve(() => sogouResults([1]))
  assert.match(
    (await cli(['--query', '茶', ...UNPACED_FLAGS])).stdout,
    /^1\. 文章 1 \(山野笔记, 2024-03-05\)\n {3}摘要 1\n {3}https:\/\/weixin/,
  )
})

test('the exit status is 1 if anything failed, and 2 for a wrong call', async () => {
  site.serve(({ url }) => (midOf(url) === 1 ? DELETED : post()))
  const cwd = scratch()
  writeFileSync(join(cwd, 'file'), 'no links')
  const calls = [
    [1, /deleted/, shortLink(1), shortLink(2), ...UNPACED_FLAGS],
    [1, /cannot be read/, 'missing.html'],
    [1, /is a file, not a folder/, shortLink(2), '--output-dir', 'file'],
    [2, /Usage/],
    [2, /Nothing to do/, '--json'],
    [2, /--nope/, '--nope'],
    [2, /--max-retries takes a whole number/, shortLink(2), '--max-retries', 'many'],
    [2, /--max-retries .* from 0 to 5/, shortLink(2), '--max-retries', '9'],
    [2, /since/, ALBUM, '--since', 'last spring'],
    [2, /no links in file/, '--from', 'file'],
  ]
  for (const [expected, message, ...args] of calls) {
    const { status, stderr } = await cli(args, { cwd })
    assert.equal(status, expected, stderr)
    assert.match(stderr, message)
  }
})

test('the help names every setting', async () => {
  const { stdout } = await cli(['--help'])
  for (const name of Object.keys(SCRAPE_SETTINGS))
    assert.ok(stdout.includes(name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)), name)
})

test("a page's text cannot steer the terminal", async () => {
  site.serve(() => post({ title: '标题\x1b[2J\u009b\u202e', body: `<p>${PROSE}&#27;]0;x&#7;</p>` }))
  const { stdout, stderr } = await cli([shortLink(1), '--json', ...UNPACED_FLAGS])
  assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n]|\u202e|\\u001b/u)
})

test('Ctrl+C stops a wait at once and keeps what is saved', { skip: process.platform === 'win32' }, async () => {
  site.serve(album([]))
  const cwd = scratch()
  const { child, done } = start([shortLink(1), shortLink(2), '--min-interval-ms', '3600000'], { cwd })
  await until(() => articlesIn(join(cwd, 'wechat-articles')).length === 1)
  child.kill('SIGINT')
  assert.match((await done).stderr, /Stopped/)
})
