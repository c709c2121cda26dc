import assert from 'node:assert/strict'
import { appendFileSync, copyFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { cli, library, mounted } from './support/doors.mjs'
import { album, ALBUM, imageLink, post, PROSE, range } from './support/pages.mjs'
import { scratch } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const ARTICLES = {
  1: {
    title: '半导体周报',
    body: `<p>${PROSE}晶圆<strong>产能</strong>回升。</p><p>ＡＩ芯片 and Chips are scarce.</p>`,
  },
  2: {
    title: '茶事',
    body: `<p>${PROSE}半导体也要喝茶。He said the air is fresh.</p><img data-src="${imageLink('chip')}">`,
    nick_name: 'Tea Notes',
    ori_create_time: 1609459200,
  },
  3: {
    title: '长文',
    body: range(300)
      .map(number => `<p>第${number}段，${PROSE}</p>`)
      .join(''),
    ori_create_time: 1740000000,
  },
}
const titles = ({ articles }) => articles.map(({ title }) => title)
const DOORS = {
  dsh: async (t, outputDir) => {
    const { call } = await mounted(t, { outputDir }, { mode: 'read-only' })
    return async args => (await call('wechat_library', args)).value
  },
  'the library': (t, outputDir) => args => library(t, { outputDir }).scraper.find(args),
  'the command line':
    (_, outputDir) =>
    async ({ words = '', ...args }) => {
      const flags = Object.entries(args).flatMap(([name, value]) => [`--${name}`, String(value)])
      return JSON.parse(
        (await cli(['find', ...words.split(' '), ...flags, '--json', '--output-dir', outputDir])).stdout,
      )
    },
}

async function savedFolder(t) {
  const special = Object.fromEntries(range(3).map(mid => [mid, post({ mid, ...ARTICLES[mid] })]))
  site.serve(album(range(3), { special }))
  const { scrape, folder } = library(t)
  await scrape({ url: ALBUM })
  writeFileSync(join(folder, '别人的笔记.md'), '半导体')
  site.serve(() => undefined)
  return folder
}

for (const [door, open] of Object.entries(DOORS)) {
  test(`through ${door}, articles are found by words, account and dates, with the user's edits`, async t => {
    const folder = await savedFolder(t)
    const find = await open(t, folder)
    for (const [args, expected] of [
      [{}, ['长文', '半导体周报', '茶事']],
      [{ limit: 1, offset: 1 }, ['半导体周报']],
      [{ words: '半导体' }, ['半导体周报', '茶事']],
      [{ words: '半导体，喝茶' }, ['茶事']],
      [{ words: 'ai CHIP' }, ['半导体周报']],
      [{ words: 'ai' }, ['半导体周报']],
      [{ words: 'chip' }, ['半导体周报']],
      [{ words: '"air is fresh"' }, ['茶事']],
      [{ words: '"fresh air"' }, []],
      [{ account: 'tea' }, ['茶事']],
      [{ since: '2024年', until: '2024-12' }, ['半导体周报']],
      ...['mmbiz', 'checksum', '图片列表', '.*'].map(words => [{ words }, []]),
    ])
      assert.deepEqual(titles(await find(args)), expected, JSON.stringify(args))
    const { total, articles } = await find({ words: '晶圆产能' })
    const hit = { title: '半导体周报', account: '山野笔记', publishTime: '2024-03-05T08:53:20+08:00' }
    assert.deepEqual(
      [total, articles],
      [1, [{ ...hit, file: join(folder, '半导体周报.md'), excerpt: '晶圆产能回升。' }]],
    )

    const tea = join(folder, '茶事.md')
    appendFileSync(tea, '\n想起了武夷山。\n')
    writeFileSync(
      tea,
      `\ufeff${readFileSync(tea, 'utf8').replace('---\n', '---\ntags: [待读]\n').replaceAll('\n', '\r\n')}`,
      'utf16le',
    )
    rmSync(join(folder, '长文.md'))
    assert.equal((await find({ words: '武夷山 待读' })).articles[0].excerpt, '想起了武夷山。')
    assert.match((await find({ file: tea })).articles[0].excerpt, /\[图1\]\n\n想起了武夷山。$/)
    assert.deepEqual([(await find({ words: 'mmbiz' })).total, (await find({})).total, site.requests], [0, 2, []])
  })
}

test('the tool reads a file on to its end within maxResultBytes, and nothing outside the folder', async t => {
  const outputDir = await savedFolder(t)
  const { call } = await mounted(t, { outputDir, maxResultBytes: 4000 })
  let whole = ''
  for (let offset = 0; offset !== undefined;) {
    const { value, text } = await call('wechat_library', { file: `${basename(outputDir)}/长文.md`, offset })
    assert.ok(
      Math.max(Buffer.byteLength(text), Buffer.byteLength(JSON.stringify(value))) <= 4000 && text.includes('untrusted'),
    )
    whole += value.articles[0].excerpt
    offset = value.nextOffset
  }
  assert.equal(
    whole,
    range(300)
      .map(number => `第${number}段，${PROSE}`)
      .join('\n\n'),
  )

  const outside = scratch()
  copyFileSync(join(outputDir, '茶事.md'), join(outside, '茶事.md'))
  writeFileSync(join(outside, 'secret.md'), 'SECRET')
  symlinkSync(join(outside, 'secret.md'), join(outputDir, 'link.md'))
  for (const file of [
    join(outside, '茶事.md'),
    `../${basename(outside)}/茶事.md`,
    'link.md',
    '.wechat-scrape/index.json',
    '.',
  ]) {
    const { isError, text } = await call('wechat_library', { file })
    assert.deepEqual([isError, /is not a saved article/.test(text)], [true, true], file)
  }
})

test('a folder that is not there is named, and a wrong date is a wrong call', async () => {
  const { status, stderr } = await cli(['find', '茶'])
  assert.deepEqual([status, /There is no folder/.test(stderr)], [0, true])
  assert.equal((await cli(['find', '--since', '3/5/24'])).status, 2)
})

test("a command may follow its flags, and a flag's value is never taken for one", async t => {
  const { stdout } = await cli(['--output-dir', await savedFolder(t), '--json', 'find', '晶圆'])
  assert.deepEqual(titles(JSON.parse(stdout)), ['半导体周报'])
  assert.match((await cli(['--output-dir', 'update'])).stderr, /Nothing to do/)
})
