import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { cli, library, mounted } from './support/doors.mjs'
import { ALBUM, album, imageLink, longLink, post, PROSE } from './support/pages.mjs'
import { picture, unzipped, WEBP } from './support/pictures.mjs'
import { scratch } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const without = program => Boolean(spawnSync(program, ['--version']).error) && `${program} is not installed`
const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><script>alert(1)</script><path d="M0 0h40v20z"/></svg>'
const IMAGES = { photo: picture(64, 48), long: picture(600, 4000), webp: WEBP, drawing: Buffer.from(SVG) }
const TITLE = '=茶 <b> & "水"'
const RICH = `<h2>水温</h2><p>${PROSE}<b>记住</b>：&lt;script&gt;alert(1)&lt;/script&gt; <a href="https://example.com/a|b?q=%#x#y">链接</a></p>
  ${[...Object.keys(IMAGES), 'gone'].map(name => `<p><img data-src="${imageLink(name)}"></p>`).join('')}
  <ol start="3"><li>温杯<ul><li>先烫</li></ul></li></ol><blockquote>引文</blockquote><pre><code>if a &lt; b:\n  wait()</code></pre>
  <table><tr><td>茶</td><td>度</td></tr><tr><td>龙井</td><td>85</td></tr></table>
  <section data-formula="\\frac{a}{b}+\\sqrt{x_1}+(e)_j\\begin{matrix}1\\\\2\\\\\\end{matrix}"></section><p>未知 <span data-formula="\\nosuch{x}"></span></p>`

/** An album of three, listed newest first, and one article of another account's. */
async function filled(t, settings) {
  const dated = (mid, more) => post({ mid, ori_create_time: 1_709_600_000 + 86_400 * mid, ...more })
  const special = {
    1: dated(1, { title: TITLE, body: RICH }),
    2: dated(2),
    3: dated(3),
    9: dated(9, { nick_name: '茶事' }),
  }
  const pages = album([3, 2, 1], { special })
  site.serve(request =>
    request.url.host === 'mp.weixin.qq.com' ? pages(request) : IMAGES[request.url.pathname.split('/')[2]],
  )
  const door = library(t, { saveImages: true, ...settings })
  // The second is saved before its album is, so its own file names none.
  await door.scrape({ urls: [longLink(2), longLink(9), ALBUM] })
  site.serve(() => undefined)
  const out = scratch()
  async function exported(name, args) {
    const value = await door.scraper.export({ to: join(out, name), overwrite: true, ...args })
    return { ...value, bytes: readFileSync(value.file) }
  }
  return { ...door, out, exported }
}

const titlesIn = html =>
  [...String(html).matchAll(/<article.*?<h1>(.*?)<\/h1>/g)].map(([, title]) =>
    title.replace(/^=茶.*/, '文章 1').slice(3),
  )

test('an album, an account, dates, words or files choose the articles, oldest first, with no request', async t => {
  const { exported } = await filled(t, { fileName: '{account}/{title}' })
  for (const [args, titles] of [
    [{}, '1 2 3 9'],
    [{ album: '山野' }, '1 2 3'],
    [{ album: ALBUM }, '1 2 3'],
    [{ account: '茶事' }, '9'],
    [{ since: '2024-03-07', until: '2024-03-08' }, '2 3'],
    [{ words: '龙井' }, '1'],
    [{ files: ['山野笔记/文章 3.md', '山野笔记/文章 2.md'] }, '2 3'],
  ])
    assert.equal(titlesIn((await exported('a.html', args)).bytes).join(' '), titles, JSON.stringify(args))
  assert.match(
    String((await exported('a.html', { album: '山野' })).bytes),
    /<title>山野合集<.*2024-03-06 至 2024-03-08.*共 3 篇/s,
  )
  await assert.rejects(exported('b.html', { words: '咖啡' }), { code: 'empty' })
  assert.deepEqual(site.requests, [])
})

test('the page holds all that it shows, keeps text as text, and names what it lacks', async t => {
  const { bytes, imagesMissing, notes } = await (await filled(t)).exported('a.html')
  const html = String(bytes)
  assert.deepEqual(
    html.match(/(?<= src=")[^;"]*/g),
    ['png', 'png', 'webp', 'svg+xml'].map(kind => `data:image/${kind}`),
  )
  assert.doesNotMatch(html, /<script|<b>/)
  for (const part of [
    '<h2>水温</h2>',
    '<ol start="3">',
    '<td>85</td>',
    'if a &lt; b:\n  wait()',
    '<mfrac>',
    '<code>\\nosuch{x}</code>',
    `[图片未收录：${imageLink('gone')}]`,
    '山野笔记 · 编辑部 · 2024-03-06 · <a href="https://mp.weixin.qq.com/s?',
  ])
    assert.ok(html.includes(part), part)
  assert.deepEqual([imagesMissing, notes.length, notes[0].endsWith(imageLink('gone'))], [1, 2, true])
})

test("the user's edits go in, but no markup of theirs and no file from outside the folder", async t => {
  const [{ folder, exported }, outside] = [await filled(t), scratch()]
  writeFileSync(join(outside, 'private.png'), picture(2, 2, 'private'))
  writeFileSync(join(folder, '我的 图.png'), picture(3, 3))
  symlinkSync(join(outside, 'private.png'), join(folder, 'images/link.png'))
  const escapes = [
    `../${outside.split(/[\\/]/).pop()}/private.png`,
    join(outside, 'private.png'),
    'images/link.png',
    '.wechat-scrape/index.json',
  ]
  const notes = `\n# 我的笔记\n\n![](<我的 图.png>) ![[我的 图.png]] <img src="我的 图.png" onerror="alert(1)"> List<T> [点我](javascript:alert(1))\n\n<iframe src="https://example.com/"></iframe>\n\n${escapes.map(path => `![](${path})`).join(' ')}\n\n${'>'.repeat(50_000)} 深`
  const file = join(folder, '文章 2.md')
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8')}${notes}`.replaceAll('\n', '\r\n'))
  const { bytes, imagesMissing } = await exported('a.html', { files: [file] })
  const html = String(bytes)
  assert.deepEqual(html.match(/(?<=base64,)[^"]*/g), Array(3).fill(picture(3, 3).toString('base64')))
  assert.match(html, /<h2>我的笔记<\/h2>.*List&lt;T&gt; 点我.*深/s)
  assert.deepEqual([imagesMissing, /onerror|javascript|<iframe/.test(html)], [escapes.length, false])
})

test('the EPUB starts with its type, lists all its files, and converts what it cannot hold', async t => {
  const entries = unzipped((await (await filled(t)).exported('a.epub')).bytes)
  const names = Object.keys(entries)
  const listed = String(entries['book/book.opf'])
    .match(/(?<=href=")[^"]+/g)
    .map(name => `book/${name}`)
  assert.deepEqual(names.toSorted(), [...listed, 'mimetype', 'META-INF/container.xml', 'book/book.opf'].toSorted())
  assert.deepEqual(
    [names[0], names.filter(name => /\/i\d/.test(name)).map(name => name.slice(-3))],
    ['mimetype', ['png', 'png', 'png']],
  )
})

test(
  'epubcheck passes the EPUB with no warning',
  { skip: !existsSync('/usr/bin/epubcheck') && 'epubcheck is not installed' },
  async t => {
    const { file } = await (await filled(t)).exported('a.epub')
    const { status, stderr } = spawnSync('java', ['-jar', '/usr/bin/epubcheck', '--failonwarnings', file], {
      encoding: 'utf8',
    })
    assert.equal(status, 0, stderr)
  },
)

test("the Word file has Word's own headings, lists, tables and formulas, and a long picture in slices", async t => {
  const entries = unzipped((await (await filled(t)).exported('a.docx')).bytes)
  const count = part => String(entries['word/document.xml']).split(part).length - 1
  assert.deepEqual(
    ['"Heading1"', '"Heading2"', '<w:numPr>', '<w:tbl>', '<m:f>', '<m:rad>', '<script'].map(count),
    [4, 1, 2, 1, 1, 1, 0],
  )
  assert.deepEqual(
    [Object.keys(entries).filter(name => name.endsWith('.png')).length, count('<w:drawing>')],
    [4, 3 + 8],
  )
  // LibreOffice fails on an empty row, and on a bracket that it must pair but that carries an index.
  assert.equal(count('<m:mr>'), 2)
  assert.match(String(entries['word/document.xml']), /<m:sSub>(?:(?!<m:t ).)*<m:nor\/>(?:(?!<m:t ).)*<m:t [^>]*>\)/)
  assert.match(String(entries['word/numbering.xml']), /startOverride w:val="3"/)
})

test('LibreOffice reads the Word file', { skip: without('soffice') }, async t => {
  const { exported, out } = await filled(t)
  spawnSync('soffice', [
    '--headless',
    '--convert-to',
    'txt:Text (encoded):UTF8',
    '--outdir',
    out,
    (await exported('a.docx')).file,
  ])
  assert.match(readFileSync(join(out, 'a.txt'), 'utf8'), /=茶 <b> & "水".*3\. 温杯.*龙井.*文章 9/s)
})

test('the PDF has a page and a bookmark for each article', { skip: without('chromium') }, async t => {
  const { exported, out } = await filled(t)
  const pdf = (await exported('a.pdf', { since: '2024-03-07' })).bytes.toString('latin1')
  assert.deepEqual(
    [pdf.match(/\/Type \/Page\b/g).length, /\/Type \/Outlines[^>]*\/Count 5/.test(pdf), readdirSync(out)],
    [5, true, ['a.pdf']],
  )
})

test('without a browser, a PDF fails with the remedy and leaves no file', async t => {
  const { exported, out } = await filled(t, { browserPath: join(scratch(), 'none') })
  await assert.rejects(exported('a.pdf'), { code: 'needs_browser', message: /Install Chrome/ })
  assert.deepEqual(readdirSync(out), [])
})

test('the catalogue opens in Excel as UTF-8, and no cell is a formula', async t => {
  const { exported, folder } = await filled(t)
  const [head, first, second] = String((await exported('a.csv')).bytes).split('\r\n')
  assert.equal(head, '\ufeff"title","account","author","date","url","file"')
  assert.ok(first.startsWith(`"'=茶 <b> & ""水""","山野笔记"`), first)
  assert.equal(second, `"文章 2","山野笔记","编辑部","2024-03-07","${longLink(2)}","${join(folder, '文章 2.md')}"`)
})

test('the command replaces a file only when told to, and takes words and files as arguments', async t => {
  const [{ folder }, cwd] = [await filled(t), scratch()]
  const run = (...args) => cli(['export', '--output-dir', folder, ...args], { cwd })
  writeFileSync(join(cwd, '书.html'), 'mine')
  const refused = await run('--to', '书.html')
  assert.deepEqual(
    [refused.status, /give --overwrite/.test(refused.stderr), readFileSync(join(cwd, '书.html'), 'utf8')],
    [2, true, 'mine'],
  )
  const { stdout } = await run('--to', '书.html', '--overwrite', '茶园', join(folder, '文章 3.md'))
  assert.deepEqual([stdout, titlesIn(readFileSync(join(cwd, '书.html')))], [`${join(cwd, '书.html')}\n`, ['3']])
  for (const args of [[], ['--to', 'a.mobi']]) assert.match((await run(...args)).stderr, /with --to, ending in \.epub/)
})

test('in dsh, wechat_library exports into the folder alone, under the file policy', async t => {
  const dsh = await mounted(t)
  await filled(t, { outputDir: dsh.folder })
  const { text } = await dsh.call('wechat_library', { album: '山野合集', export: '书.html' })
  assert.match(text, /^3 article\(s\) exported to .*书\.html\. It lacks 1 image/)
  assert.equal(readFileSync(join(dsh.folder, '书.html'), 'utf8').match(/src="data:/g).length, 4)
  for (const [to, cause] of [
    ['书.html', /exists already/],
    ['../书.html', /into the folder/],
    [join(scratch(), 'a.csv'), /into the folder/],
    ['书.epub', /has no shell/],
  ])
    assert.match((await dsh.call('wechat_library', { export: to })).text, cause)
  const locked = await mounted(t, { outputDir: dsh.folder }, { mode: 'read-only' })
  assert.deepEqual(
    [(await locked.call('wechat_library', { export: 'a.csv' })).isError, existsSync(join(dsh.folder, 'a.csv'))],
    [true, false],
  )
})
