import assert from 'node:assert/strict'
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { parse, stringify } from 'yaml'
import { cli, codes, library, mounted, start, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import { album, ALBUM, DELETED, longLink, midOf, post, PROSE, range, shortLink } from './support/pages.mjs'
import { articlesIn, everythingIn, readArticle, scratch, seeded, sourcesIn } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const url = shortLink(1)
const revised = (more = {}) => post({ body: `<p>${PROSE}修订版</p>`, ...more })

/** As Obsidian and Notepad leave a file that was opened and saved, but not edited. */
function resave(file) {
  const [, frontMatter, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFileSync(file, 'utf8'))
  const reordered = Object.fromEntries(Object.entries(parse(frontMatter)).reverse())
  writeFileSync(file, `\ufeff---\n${stringify(reordered)}---\n${body}`.replaceAll('\n', ' \r\n'))
}

for (const [store, open] of Object.entries({ "dsh's filesystem": mounted, disk: library })) {
  describe(`through ${store}`, () => {
    /** A folder that already has one article, saved from `url`. */
    async function withArticle(t, page = post(), settings = {}) {
      site.serve(() => page)
      const door = await open(t, settings)
      const { file } = (await door.scrape({ url })).articles[0]
      site.serve(() => revised())
      return { ...door, file }
    }

    test('one article is one file, however it is reached, and is not fetched twice', async t => {
      const { scrape, folder } = await withArticle(t)
      assert.deepEqual(
        [statuses(await scrape({ urls: [url, longLink(100)] })), site.requests],
        [['existing', 'existing'], []],
      )
      for (const _ of range(2)) assert.deepEqual(statuses(await scrape({ url: shortLink(2) })), ['existing'])
      assert.deepEqual([site.requests.length, articlesIn(folder)], [1, ['文章 100.md']])
    })

    test('a deleted or damaged index loses nothing', async t => {
      const { scrape, folder } = await withArticle(t)
      const state = join(folder, '.wechat-scrape')
      for (const damage of [
        () => writeFileSync(join(state, 'index.json'), '{"files": [1'),
        () => rmSync(state, { recursive: true }),
      ]) {
        damage()
        assert.deepEqual([statuses(await scrape({ url })), site.requests], [['existing'], []])
      }
    })

    test('a file that was renamed, moved, copied in or deleted is noticed', async t => {
      const { scrape, folder, file } = await withArticle(t)
      mkdirSync(join(folder, '茶'))
      const moved = join(folder, '茶', '改名.md')
      renameSync(file, moved)
      assert.deepEqual([(await scrape({ url })).articles[0].file, site.requests], [moved, []])
      cpSync(new URL('archive-v1/春茶.md', import.meta.url), join(folder, '抄来的.md'))
      assert.deepEqual([statuses(await scrape({ url: longLink(501) })), site.requests], [['existing'], []])
      rmSync(moved)
      assert.deepEqual(statuses(await scrape({ url })), ['saved'])
    })

    test('refresh updates a file that was only re-saved', async t => {
      const { scrape, file } = await withArticle(t, post({ title: '2024', body: `<p>${PROSE}<br>第二行</p>` }))
      resave(file)
      assert.deepEqual([statuses(await scrape({ url })), site.requests], [['existing'], []])
      assert.deepEqual(statuses(await scrape({ url, refresh: true })), ['updated'])
      assert.match(readArticle(file).body, /修订版/)
    })

    test('refresh leaves an edited file, and saves beside it once', async t => {
      for (const edit of [text => `${text}我的笔记\n`, text => text.replace('文章 100', '我的标题')]) {
        const { scrape, folder, file } = await withArticle(t)
        const edited = edit(readFileSync(file, 'utf8'))
        writeFileSync(file, edited)
        const [first] = (await scrape({ url, refresh: true })).articles
        assert.deepEqual(
          [first.status, first.keptFile, statuses(await scrape({ url, refresh: true }))],
          ['saved', file, ['updated']],
        )
        assert.deepEqual([readFileSync(file, 'utf8'), articlesIn(folder)], [edited, ['文章 100 (2).md', '文章 100.md']])
      }
    })

    test('an article since withdrawn, or since put behind a paywall, keeps its saved copy', async t => {
      const { scrape, file } = await withArticle(t)
      const before = readFileSync(file, 'utf8')
      site.serve(() => DELETED)
      assert.match((await scrape({ url, refresh: true })).failures[0].message, /saved copy is kept/)
      site.serve(() => revised({ body: '<mp-pay-preview-filter></mp-pay-preview-filter>' }))
      await scrape({ url, refresh: true })
      assert.deepEqual([readFileSync(file, 'utf8'), statuses(await scrape({ url }))], [before, ['existing']])
    })

    test('a saved preview, or another format, is no reason to skip', async t => {
      const { scrape, file, folder } = await withArticle(
        t,
        post({ body: `<p><b>${PROSE}</b></p><mp-pay-preview-filter></mp-pay-preview-filter>` }),
      )
      assert.equal(readArticle(file).paidPreview, true)
      assert.deepEqual([statuses(await scrape({ url })), readArticle(file).paidPreview], [['updated'], undefined])
      assert.deepEqual(
        [statuses(await scrape({ url, format: 'text' })), statuses(await scrape({ url, format: 'text' }))],
        [['saved'], ['existing']],
      )
      assert.deepEqual(
        articlesIn(folder).map(name => readArticle(join(folder, name)).format),
        ['text', 'markdown'],
      )
    })

    test("equal titles, names that differ in case, and a stranger's files never cost a file", async t => {
      const { scrape, folder } = await open(t)
      mkdirSync(join(folder, 'Tea (4).md'), { recursive: true })
      const note = `---\nurl: ${url}\n---\n我的笔记`
      writeFileSync(join(folder, 'TEA.md'), note)
      site.serve(({ url: asked }) => post({ mid: midOf(asked), title: midOf(asked) === 2 ? 'tea' : 'Tea' }))
      const { articles } = await scrape({ urls: range(3).map(shortLink) })
      assert.deepEqual(
        [articles.map(({ file }) => basename(file)), readFileSync(join(folder, 'TEA.md'), 'utf8')],
        [['Tea (2).md', 'tea (3).md', 'Tea (5).md'], note],
      )
    })

    test('any title gives one legal name, and stays true inside the file', async t => {
      const long = `${'茶'.repeat(30)}，Green tea 与${'叶'.repeat(40)}`
      const names = {
        'a/b: c?': 'a／b： c？.md',
        '../.hidden. ': '／.hidden.md',
        'con.txt': 'con_.txt.md',
        '???': '3000000001-4-1.md',
        [long]: `${long.slice(0, 72)}.md`,
        'x\n---\ny: "1" #\u0085': 'x --- y： ＂1＂ ＃.md',
      }
      site.serve(({ url: asked }) => post({ mid: midOf(asked), title: Object.keys(names)[midOf(asked) - 1] }))
      const { articles } = await (await open(t)).scrape({ urls: range(6).map(shortLink) })
      assert.deepEqual(
        articles.map(({ file }) => basename(file)),
        Object.values(names),
      )
      assert.deepEqual(
        articles.map(({ file }) => readArticle(file).title),
        Object.keys(names).map(title => title.replace(/[\s\u0085]+/g, ' ').trim()),
      )
    })

    test("what the filter removed is kept in the state folder, outside the article's file", async t => {
      const { scrape, folder, file } = await withArticle(
        t,
        post({ body: `<p>点击上方蓝字关注我们</p><p>${PROSE}</p>` }),
      )
      assert.equal((await scrape({ url })).articles[0].removedBlocks, 1)
      assert.doesNotMatch(readFileSync(file, 'utf8'), /蓝字/)
      assert.match(sourcesIn(folder)[0], /<p>点击上方蓝字关注我们<\/p>/)
    })

    // Every later release must pass this with the sample folder unchanged.
    test('a folder of format version 1, and a file of release 0.5, open whole', async t => {
      const { scrape, folder } = await open(t, { saveImages: true })
      cpSync(new URL('archive-v1', import.meta.url), folder, { recursive: true })
      const before = everythingIn(join(folder, 'images')) + readFileSync(join(folder, '春茶.md'))
      site.serve(({ url: asked }) => revised({ mid: midOf(asked) }))
      const { articles } = await scrape({ urls: [longLink(501), shortLink(505)] })
      assert.deepEqual(
        [articles.map(({ title, status, images }) => [title, status, images.length]), site.requests],
        [
          [
            ['春茶', 'existing', 1],
            ['旧版文件', 'existing', 0],
          ],
          [],
        ],
      )
      assert.match(articles[0].excerpt, /^山间的雾.*\[图1\]$/s)
      assert.equal(everythingIn(join(folder, 'images')) + readFileSync(join(folder, '春茶.md')), before)
      assert.deepEqual(statuses(await scrape({ urls: [longLink(501), shortLink(505)], refresh: true })), [
        'updated',
        'saved',
      ])
    })
  })
}

test('an edit made while the article is being fetched again survives', async t => {
  site.serve(() => post())
  const { scrape } = library(t)
  const { file } = (await scrape({ url })).articles[0]
  site.serve(() => (appendFileSync(file, '我的笔记\n'), revised()))
  assert.deepEqual(
    [codes(await scrape({ url, refresh: true })), /我的笔记/.test(readFileSync(file, 'utf8'))],
    [[], true],
  )
})

test('two processes writing one folder leave each article once', async () => {
  const special = Object.fromEntries(range(40).map(mid => [mid, post({ mid, title: `同名 ${mid % 3}` })]))
  site.serve(album(range(40), { special }))
  const cwd = scratch()
  const [{ folder }] = await Promise.all(range(2).map(() => cli([ALBUM, ...UNPACED_FLAGS], { cwd })))
  const ids = articlesIn(folder).map(name => readArticle(join(folder, name)).id)
  assert.deepEqual([ids.length, new Set(ids).size], [40, 40])
})

test('killed at 50 random points and run again, an album ends complete, with no duplicate and no damaged file', async () => {
  const random = seeded(5)
  const body = `<p>点击上方蓝字关注我们</p>${`<p>${PROSE}</p>`.repeat(300)}`
  const answer = album(range(250), {
    special: Object.fromEntries(range(250).map(mid => [mid, post({ mid, body, title: `同名 ${mid % 7}` })])),
  })
  const cwd = scratch()
  for (const _ of range(50)) {
    const { child, done } = start([ALBUM, ...UNPACED_FLAGS], { cwd })
    const fatal = 1 + Math.floor(random() * 4)
    site.serve(
      request => (
        site.requests.length === fatal && sleep(random() * 4).then(() => child.kill('SIGKILL')),
        answer(request)
      ),
    )
    await done
  }
  site.serve(answer)
  const { status, folder } = await cli([ALBUM, ...UNPACED_FLAGS], { cwd })
  assert.deepEqual(
    readdirSync(folder, { recursive: true }).filter(name => name.endsWith('.tmp')),
    [],
  )
  const articles = articlesIn(folder).map(name => readArticle(join(folder, name)))
  assert.deepEqual([status, articles.length, new Set(articles.map(({ id }) => id)).size], [0, 250, 250])
  assert.ok(articles.every(article => article.body.split(PROSE).length === 301))
})
