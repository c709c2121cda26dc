import assert from 'node:assert/strict'
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { test } from 'node:test'
import { cli, library, mounted, start, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import {
  album,
  ALBUM,
  DELETED,
  imageLink,
  longLink,
  midOf,
  olderPost,
  png,
  post,
  PROSE,
  range,
  shortLink,
} from './support/pages.mjs'
import { everythingIn, filesBelow, readArticle, scratch, seeded, sourcesIn, until } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const PROMPT = '点击上方蓝字关注我们'
const BODY = `<p>${PROMPT}</p><p>${PROSE}</p><img data-src="${imageLink('a')}">`
const BY_ACCOUNT = '{account}/{date} {title}'
const withImages = answer => request =>
  request.url.host === 'mmbiz.qpic.cn' ? png(request.url.pathname) : answer(request)
const illustrated = mids =>
  withImages(album(mids, { special: Object.fromEntries(mids.map(mid => [mid, post({ mid, body: BODY })])) }))
const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to))
const at = folder => ['--output-dir', folder, ...UNPACED_FLAGS]

/** The relative links, in all the folder's files, that lead nowhere. */
function brokenLinks(folder) {
  return filesBelow(folder).flatMap(path => {
    const targets = [...readFileSync(join(folder, path), 'utf8').matchAll(/\]\((?!https:)([^)]+)\)/g)]
    return targets
      .map(([, target]) => join(folder, dirname(path), decodeURIComponent(target)))
      .filter(file => !existsSync(file))
  })
}

test("an article saved in dsh and then withdrawn is rebuilt whole, with the user's tags and comments", async t => {
  site.serve(() => post({ body: BODY }))
  const { scrape, folder } = await mounted(t)
  const { file } = (await scrape({ url: shortLink(1) })).articles[0]
  edit(file, '---\n', '---\n# 要读\ntags:\n  - 茶\nsource: 朋友圈\n')
  const filtered = readFileSync(file, 'utf8')
  site.serve(() => DELETED)

  const preview = await cli(['rebuild', '--preview', ...at(folder)])
  assert.match(preview.stdout, new RegExp(`^unchanged .*\n  filtered out \\[[a-z-]+\\] ${PROMPT}\n$`))
  const restoring = await cli(['rebuild', '--preview', '--no-filter-ads', ...at(folder)])
  assert.deepEqual([restoring.stdout, readFileSync(file, 'utf8')], [`updated ${file}\n  + ${PROMPT}\n`, filtered])

  assert.equal((await cli(['rebuild', '--no-filter-ads', ...at(folder)])).status, 0)
  const { tags, source, body } = readArticle(file)
  assert.deepEqual(
    [tags, source, body.startsWith(`${PROMPT}\n\n${PROSE}`), site.requests],
    [['茶'], '朋友圈', true, []],
  )
  await library(t, { outputDir: folder }).scraper.rebuild()
  assert.deepEqual([readFileSync(file, 'utf8'), filesBelow(folder)], [filtered, ['文章 100.md']])
})

test('a filter or layout flag that does nothing to a saved article says so, until rebuild has applied it', async () => {
  site.serve(() => post({ body: BODY.replace(/<img.*/, '') }))
  const { folder } = await cli([shortLink(1), ...UNPACED_FLAGS])
  for (const flags of [
    ['--no-filter-ads'],
    ['--promo-patterns', '广告'],
    ['--filter-ads'],
    ['--file-name', BY_ACCOUNT],
  ]) {
    assert.match((await cli([shortLink(1), ...flags, ...at(folder)])).stderr, /did not change 1 already saved.*rebuild/)
    await cli(['rebuild', ...flags, ...at(folder)])
    assert.doesNotMatch((await cli([shortLink(1), ...flags, ...at(folder)])).stderr, /rebuild/)
  }
})

test("a publisher's edit keeps the earlier source, and no source holds a secret or a script", async t => {
  const { scrape, folder, scraper } = library(t)
  const link = `${longLink(7)}&amp;uin=SECRET&amp;pass_ticket=SECRET`
  const code =
    '<pre><code>get("/s?a=1&amp;pass_ticket=%s")</code></pre><p><a href="https://example.com/?key=name">外站</a></p>'
  for (const text of ['初版', '改版', '改版']) {
    site.serve(() =>
      olderPost(
        `<p>${PROSE}${text}<a href="${link}">${link}</a></p>${code}<script>var t = "SECRET"</script>`,
        'var key = "SECRET"',
      ),
    )
    await scrape({ url: shortLink(1), refresh: true })
  }
  const sources = sourcesIn(folder)
  assert.deepEqual(sources.map(source => /初版|改版/.exec(source)[0]).sort(), ['初版', '改版'])
  assert.doesNotMatch(sources.join() + everythingIn(folder), /SECRET/)
  assert.deepEqual((await scraper.rebuild()).articles, [])
})

test('a damaged source is a failure that costs nothing else', async t => {
  site.serve(album([1, 2]))
  const { scrape, folder } = library(t)
  const [{ file }] = (await scrape({ url: ALBUM })).articles
  const [sources, before] = [join(folder, '.wechat-scrape/sources'), readFileSync(file, 'utf8')]
  writeFileSync(join(sources, readdirSync(sources).sort()[0]), 'H4sI')
  const { status, stderr } = await cli(['rebuild', '--no-filter-ads', ...at(folder)])
  assert.deepEqual([status, readFileSync(file, 'utf8')], [1, before])
  assert.match(stderr, /文章 1.md: Its kept source is damaged[^]*1 updated/)
})

test('each part of a template is made safe, and a missing fact is left out', async t => {
  for (const [fileName, facts, path] of [
    [BY_ACCOUNT, { nick_name: '../..', title: '../../a' }, '2024-03-05 ..／..／a.md'],
    ['{account}\\{year}\\{month}\\{title}.md', { nick_name: 'CON' }, 'CON_/2024/03/文章 100.md'],
    ['{account}/{title}', { nick_name: 'images' }, 'images_/文章 100.md'],
    ['{account}/{title}', { nick_name: '.wechat-scrape' }, 'wechat-scrape/文章 100.md'],
    ['{album}/{date} - {title} - {account}', { ori_create_time: 0, nick_name: '' }, '文章 100.md'],
    ['{title}', { title: '{account}' }, '{account}.md'],
    ['{title} {date}', { title: '长'.repeat(200) }, `${'长'.repeat(59)} 2024-03-05.md`],
  ]) {
    site.serve(() => post(facts))
    const { scrape, folder } = library(t, { fileName })
    await scrape({ url: shortLink(1) })
    assert.deepEqual([filesBelow(folder), statuses(await scrape({ url: shortLink(1) }))], [[path], ['existing']])
  }
  for (const fileName of ['../{title}', '/tmp/{title}', 'C:\\{title}', '{titel}', '{title', '{account}/', 'name'])
    assert.throws(() => library(t, { fileName }), { code: 'bad_argument', message: /^fileName / }, fileName)
})

test('accounts whose names differ only in case share a folder, as they would on Windows', async t => {
  site.serve(({ url }) => post({ mid: midOf(url), title: '同名', nick_name: midOf(url) === 1 ? 'AI' : 'ai' }))
  const { scrape, folder } = library(t, { fileName: '{account}/{title}' })
  await scrape({ urls: [shortLink(1), shortLink(2)] })
  assert.deepEqual(filesBelow(folder), ['AI/同名 (2).md', 'AI/同名.md'])
})

test('rebuild moves what we placed, links follow, and the folder remembers its layout for every door', async t => {
  site.serve(illustrated(range(6)))
  const { scrape: inDsh, folder } = await mounted(t)
  await cli([ALBUM, ...at(folder)])
  appendFileSync(join(folder, '文章 2.md'), '\r\n我的笔记\r\n')
  appendFileSync(join(folder, '文章 3.md'), '\n见[笔记](笔记.txt)\n')
  writeFileSync(join(folder, '笔记.txt'), '')
  chmodSync(join(folder, '文章 4.md'), 0o444)
  renameSync(join(folder, '文章 5.md'), join(folder, '我起的名字.md'))
  await cli([ALBUM, ...at(folder)])
  const edited = readFileSync(join(folder, '文章 2.md'), 'utf8')

  const { stderr } = await cli(['rebuild', '--file-name', '{album}/{year}/{title}', '--no-filter-ads', ...at(folder)])
  const moved = [1, 2, 6].map(mid => `山野合集/2024/文章 ${mid}.md`)
  assert.deepEqual(filesBelow(folder), ['albums/山野合集.md', ...moved, '我起的名字.md', '文章 3.md', '文章 4.md'])
  assert.equal(readFileSync(join(folder, moved[1]), 'utf8'), edited.replaceAll('(images/', '(../../images/'))
  assert.match(
    stderr,
    /2 file\(s\) that you have edited.*1 file\(s\) that are read-only.*2 file\(s\) that you have moved/,
  )
  assert.deepEqual(brokenLinks(folder), [])

  site.serve(illustrated(range(7)))
  const { articles } = await inDsh({ url: ALBUM, brief: true })
  assert.deepEqual(
    [articles.map(({ file }) => relative(folder, file)), site.articleRequests().length],
    [['山野合集/2024/文章 7.md'], 1],
  )
  await cli(['rebuild', '我起的名字.md', ...at(folder)], { cwd: folder })
  assert.ok(existsSync(join(folder, '山野合集/2024/文章 5.md')))
  await cli(['rebuild', '--file-name', '{title}', ...at(folder)])
  assert.deepEqual([existsSync(join(folder, '山野合集')), brokenLinks(folder)], [false, []])
  assert.equal(readFileSync(join(folder, '文章 2.md'), 'utf8'), edited)
})

test('without the trailing list, images are still known, stored, moved and listed again', async t => {
  site.serve(illustrated([1]))
  const { scrape, folder } = library(t, { imageList: false })
  const { file } = (await scrape({ url: longLink(1) })).articles[0]
  const [article] = JSON.parse((await cli([longLink(1), '--json', ...at(folder)])).stdout).articles
  assert.deepEqual([article.images, article.excerpt], [[imageLink('a')], `${PROSE}\n\n[图1]`])
  assert.match(readArticle(file).body, /^山间.*\n\n!\[\]\(images\/\w+\.png\)\n$/)
  rmSync(join(folder, '.wechat-scrape/images.json'))
  await cli(['rebuild', '--image-list', '--file-name', '甲/{title}', ...at(folder)])
  assert.match(
    readArticle(join(folder, '甲/文章 1.md')).body,
    /\]\(\.\.\/images\/.*图片列表.*<https:.*> \[本地\]\(\.\.\/images/s,
  )
})

test('a folder of format 1 is unchanged by a rebuild, can be moved, and gets its sources from update --refresh', async () => {
  const folder = scratch()
  cpSync(new URL('archive-v1', import.meta.url), folder, { recursive: true })
  const texts = () => filesBelow(folder).map(path => readFileSync(join(folder, path), 'utf8'))
  const before = texts()
  assert.match(
    (await cli(['rebuild', '--no-filter-ads', ...at(folder)])).stderr,
    /2 file\(s\) with no kept source.*update --refresh/,
  )
  assert.deepEqual(texts(), before)
  await cli(['rebuild', '--file-name', '旧/{title}', ...at(folder)])
  assert.deepEqual(
    [filesBelow(folder), brokenLinks(folder)],
    [['albums/山野合集.md', '旧/旧版文件.md', '旧/春茶.md'], []],
  )

  site.serve(illustrated([501]))
  assert.equal((await cli(['update', '--refresh', ...at(folder)])).status, 0)
  assert.deepEqual([site.articleRequests().length, sourcesIn(folder).length], [2, 2])
  await cli(['update', '--refresh', ...at(folder)])
  await cli(['rebuild', '--no-filter-ads', ...at(folder)])
  assert.deepEqual(
    [site.articleRequests().length, readArticle(join(folder, '旧/春茶.md')).body.startsWith(PROMPT)],
    [2, true],
  )
})

// Every later release must pass this with the sample folder unchanged.
test('a folder of format version 2 opens whole: layout, lists, images and sources', async t => {
  const { scrape, scraper, folder } = library(t, { filterAds: false })
  cpSync(new URL('archive-v2', import.meta.url), folder, { recursive: true })
  site.serve(album([603, 602, 601]))
  const [saved] = (await scrape({ url: longLink(601) })).articles
  assert.deepEqual([saved.status, saved.images], ['existing', [imageLink('a')]])
  assert.deepEqual(
    (await scraper.update()).articles.map(({ file }) => relative(folder, file)),
    ['山野笔记/2024-03-05 文章 603.md'],
  )
  assert.deepEqual([(await scraper.rebuild()).failures, brokenLinks(folder)], [[], []])
  assert.match(
    readArticle(saved.file).body,
    new RegExp(`^${PROMPT}\n\n${PROSE}\n\n!\\[\\]\\(\\.\\./images/\\w+\\.png\\)\n$`),
  )
  assert.match(readArticle(saved.file.replace('601', '602')).body, /^第一行.*\n第二行\n\n!\[\]\(\.\.\/images/)
})

test('fifty kills during rebuilds into new layouts lose and double nothing', async () => {
  const [count, folder, random] = [120, scratch(), seeded(12)]
  site.serve(illustrated(range(count)))
  await cli([ALBUM, ...at(folder)])
  appendFileSync(join(folder, '文章 9.md'), '我的笔记\n')
  mkdirSync(join(folder, '空'))
  const articles = () => filesBelow(folder).filter(path => !path.startsWith('albums/'))
  for (const round of range(50)) {
    const name = `第${round}轮`
    const { child, done } = start([
      'rebuild',
      '--file-name',
      `${name}/${round % 2 ? '{year}/' : ''}{title}`,
      ...at(folder),
    ])
    await until(() => existsSync(join(folder, name)), 1)
    await new Promise(resolve => setTimeout(resolve, random() * 25))
    child.kill('SIGKILL')
    await done
    const read = articles().map(path => readArticle(join(folder, path)))
    assert.deepEqual(
      [read.length, new Set(read.filter(({ body }) => body.includes(PROSE)).map(({ id }) => id)).size],
      [count, count],
    )
  }
  assert.equal((await cli(['rebuild', ...at(folder)])).status, 0)
  assert.deepEqual(
    [articles().sort(), brokenLinks(folder)],
    [
      range(count)
        .map(mid => `第50轮/文章 ${mid}.md`)
        .sort(),
      [],
    ],
  )
  assert.deepEqual(readdirSync(folder).sort(), ['.wechat-scrape', 'albums', 'images', '空', '第50轮'])
  assert.match(readFileSync(join(folder, '第50轮/文章 9.md'), 'utf8'), /我的笔记/)
})
