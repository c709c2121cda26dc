// What only a real file system can show: modes, links, other disks, kills and other processes.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { BIN, cli, library, mounted, ROOT, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import { imageLink, longLink, midOf, png, post, PROSE, range } from './support/pages.mjs'
import { articlesIn, scratch } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const url = longLink(1)
const skip = process.platform !== 'linux' && 'needs Linux'

for (const [store, open] of Object.entries({ "dsh's filesystem": mounted, disk: library })) {
  describe(`through ${store}`, { skip }, () => {
    async function withArticle(t) {
      site.serve(() => post({ mid: 1 }))
      const door = await open(t)
      const { file } = (await door.scrape({ url })).articles[0]
      site.serve(() => post({ mid: 1, body: `<p>${PROSE}修订版</p>` }))
      return { ...door, file }
    }

    test('refresh leaves a read-only or linked file as it is, and saves beside it', async t => {
      const elsewhere = () => join(scratch(), '别处.md')
      const symlink = (file, target = elsewhere()) => (renameSync(file, target), symlinkSync(target, file))
      for (const pin of [file => chmodSync(file, 0o444), symlink, file => linkSync(file, elsewhere())]) {
        const { scrape, file } = await withArticle(t)
        pin(file)
        const state = () => [readFileSync(file, 'utf8'), lstatSync(file).mode, lstatSync(file).ino]
        const before = state()
        assert.deepEqual(statuses(await scrape({ url })), ['existing'])
        const [{ status, keptFile }] = (await scrape({ url, refresh: true })).articles
        assert.deepEqual([status, keptFile, state()], ['saved', file, before])
      }
    })

    test('refresh keeps the mode of a file that it replaces', async t => {
      const { scrape, file } = await withArticle(t)
      chmodSync(file, 0o640)
      assert.deepEqual(
        [statuses(await scrape({ url, refresh: true })), statSync(file).mode & 0o777],
        [['updated'], 0o640],
      )
    })

    test('an article behind a linked folder is found, among links that lead in circles', async t => {
      const { scrape, file, folder } = await withArticle(t)
      const [one, other] = [scratch(), scratch()]
      renameSync(file, join(other, '茶.md'))
      for (const [target, link] of [
        [one, join(folder, '甲')],
        [other, join(one, '乙')],
        [one, join(other, '回')],
        [folder, join(one, '根')],
        ['/', join(folder, '顶')],
      ])
        symlinkSync(target, link)
      assert.deepEqual([(await scrape({ url })).articles[0].file, site.requests], [join(folder, '甲/乙/茶.md'), []])
    })
  })
}

test('two processes never give two files names that differ only in case', async () => {
  site.serve(({ url: asked }) =>
    post({ mid: midOf(asked), title: `${midOf(asked) > 100 ? 'daily' : 'Daily'} ${midOf(asked) % 100}` }),
  )
  const cwd = scratch()
  const [{ folder }] = await Promise.all(
    [1, 101].map(first => cli([...range(60, first).map(mid => longLink(mid)), ...UNPACED_FLAGS], { cwd })),
  )
  assert.equal(new Set(articlesIn(folder).map(name => name.toLowerCase())).size, 120)
})

test('what a killed process had staged is removed by the next write', async t => {
  site.serve(() => post())
  const { scrape, folder } = library(t)
  mkdirSync(join(folder, '.wechat-scrape'))
  writeFileSync(join(folder, '.wechat-scrape', '.tmpAbC123.tmp'), 'half')
  await scrape({ url })
  assert.deepEqual(
    readdirSync(folder, { recursive: true }).filter(name => name.endsWith('.tmp')),
    [],
  )
})

test(
  'images are stored through a link to another disk',
  { skip: skip || (!existsSync('/dev/shm') && 'needs /dev/shm') },
  async t => {
    site.serve(({ url: asked }) =>
      asked.pathname === '/s' ? post({ body: `<img data-src="${imageLink('a')}">` }) : png('a'),
    )
    const [{ scrape, folder }, other] = [library(t, { saveImages: true }), scratch('/dev/shm')]
    symlinkSync(other, join(folder, 'images'))
    assert.deepEqual([(await scrape({ url })).articles[0].imageFailures, readdirSync(other).length], [undefined, 1])
  },
)

test('output that a full disk cuts short is an error', { skip }, () => {
  const args = [BIN, join(ROOT, 'examples/sample.html'), '--json', '--no-save-images']
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: scratch(),
    stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
  })
  assert.deepEqual([status, /could not be written whole.*ENOSPC/.test(stderr)], [1, true])
})
