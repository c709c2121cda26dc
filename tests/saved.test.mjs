// Pages as browsers and other tools save them, and templates from before the data object.
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { convert } from 'dsh-ab-wechat-scrape/core'
import { cli, codes, library } from './support/doors.mjs'
import { imageLink, png, post, PROSE, shortLink, sogouHop } from './support/pages.mjs'
import { filesBelow, readArticle, scratch, seeded, sourcesIn } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const MISSING = '[图片不在保存的文件中]'
const embedded = bytes => `data:image/png;base64,${bytes.toString('base64')}`
const page = (body, { top = '', after = '', title = '茶山' } = {}) =>
  `<!DOCTYPE html>${top}<meta charset=utf-8><h1 id=activity-name>${title}</h1><a id=js_name>山野笔记</a><div id=js_content><p>${PROSE}</p>${body}</div>${after}</html>`

function folderWith(files) {
  const folder = scratch()
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), bytes)
  }
  return folder
}

/** The bytes of each stored image that the file shows, or its address. */
const picturesOf = file =>
  [...readArticle(file).body.matchAll(/!\[[^\]]*\]\((.*?)\)/g)].map(([, link]) =>
    link.startsWith('http') ? link : readFileSync(join(dirname(file), link)),
  )

async function saved(t, files, settings) {
  site.serve(() => undefined)
  const [from, door] = [folderWith(files), library(t, settings)]
  const value = await door.scrape({ pages: [join(from, Object.keys(files)[0])] })
  return { ...door, ...value.articles[0], value, from }
}

const mhtml = (html, resources) =>
  [
    `From: <Saved by Blink>\r\nSnapshot-Content-Location: ${shortLink(7)}\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="--B"\r\n`,
    `Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n${[...Buffer.from(html)].map((byte, at) => `=${byte.toString(16).padStart(2, '0').toUpperCase()}${at % 20 === 19 ? '=\r\n' : ''}`).join('')}`,
    ...resources.map(
      ([header, bytes]) =>
        `Content-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n${header}\r\n\r\n${bytes.toString('base64')}`,
    ),
  ].join('\r\n----B\r\n') + '\r\n----B--\r\n'

/** A binary property list of strings, buffers, arrays and objects, with 2-byte references and 4-byte offsets. */
function bplist(root) {
  const number = (value, bytes) => Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex')
  const [objects, known] = [[], new Map()]
  function add(value) {
    if (known.has(value)) return known.get(value)
    const at = objects.push(undefined) - 1
    const item = (kind, count, bytes) => Buffer.concat([Buffer.of(kind | 15, 0x12), number(count, 4), bytes])
    const references = values => Buffer.concat(values.map(add))
    known.set(value, number(at, 2))
    if (typeof value === 'string') objects[at] = item(0x50, value.length, Buffer.from(value))
    else if (Buffer.isBuffer(value)) objects[at] = item(0x40, value.length, value)
    else if (Array.isArray(value)) objects[at] = item(0xa0, value.length, references(value))
    else
      objects[at] = item(0xd0, Object.keys(value).length, references([...Object.keys(value), ...Object.values(value)]))
    return known.get(value)
  }
  add(root)
  let end = 8
  const offsets = objects.map(object => number((end += object.length) - object.length, 4))
  const trailer = [Buffer.of(0, 0, 0, 0, 0, 0, 4, 2), number(objects.length, 8), number(0, 8), number(end, 8)]
  return Buffer.concat([Buffer.from('bplist00'), ...objects, ...offsets, ...trailer])
}

const webArchive = (html, resources) =>
  bplist({
    WebSubresources: resources.map(([url, bytes]) => ({ WebResourceURL: url, WebResourceData: bytes })),
    WebMainResource: { WebResourceData: Buffer.from(html), WebResourceURL: shortLink(7) },
  })

test("SingleFile's pictures are stored with no request, and its link and printed date are kept", async t => {
  const body = `<p><img src="${embedded(png('own'))}"></p><p><img data-src="${imageLink('a')}" src=${embedded(png('a'))}></p>
    <p><img data-src="${imageLink('late')}" style="display:none!important" data-original-style></p>
    <p><img data-src="${imageLink('secret')}" style="display:none" data-original-style="display: none"></p>
    <p><img src="data:image/svg+xml,<svg></svg>" style="background-image:var(--sf-img-3)!important"></p>
    <section style="background:url(${embedded(png('poster'))})"></section><pre><code>${embedded(png('shown'))}</code></pre>`
  const top = `<!--\n Page saved with SingleFile \n url: ${shortLink(7)} \n--><style>:root{--sf-img-3: url("${embedded(png('twice'))}")}</style>`
  const html = page(body, { top, after: '<span id=publish_time>2024-03-21&nbsp;23:36</span>' })
  const { file, folder, scraper, resolvedUrl, publishTime, imagesMissing } = await saved(t, { 'a.html': html })
  const pictures = [png('own'), png('a'), imageLink('late'), png('twice'), png('poster')]
  assert.deepEqual([picturesOf(file), site.requests, imagesMissing], [pictures, [], undefined])
  assert.deepEqual([resolvedUrl, publishTime], [shortLink(7), '2024-03-21T23:36:00+08:00'])
  assert.deepEqual(sourcesIn(folder)[0].match(/data:image\/png[^<]*/g), [embedded(png('shown'))])

  rmSync(join(folder, '.wechat-scrape/images.json'))
  assert.deepEqual((await scraper.rebuild({})).articles, [])
  assert.equal((await convert(Buffer.from(html))).images[0], embedded(png('own')))
})

test('a picture that had not loaded is fetched, not stored as the dot that held its place', async t => {
  const dot = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=='
  const { file } = await saved(t, { 'a.html': page(`<img data-src="${imageLink('a')}" src="${dot}">`) })
  assert.deepEqual(picturesOf(file), [imageLink('a')])
})

test('a complete page has the images under its own folder read, and nothing else', async () => {
  const outside = folderWith({ 'private.png': png('private') })
  const [inside, refused] = [
    ['./茶 山_files/640', '%E8%8C%B6%20%E5%B1%B1_files/640(1)', '茶 山_files\\a#b'],
    [
      '茶 山_files/notes.txt',
      '茶 山_files/gone',
      'link.png',
      pathToFileURL(join(outside, 'private.png')),
      `../${outside.split(/[\\/]/).pop()}/private.png`,
    ],
  ]
  const body = [...inside, ...refused].map(source => `<p><img src="${source}"></p>`).join('')
  const top = `<!-- saved from url=(0049)${shortLink(7)} -->`
  const from = folderWith({
    '茶 山.html': page(
      `${body}<a href="茶 山_files/x.html">附页</a><iframe src="./茶 山_files/saved_resource.html"></iframe>`,
      { top },
    ),
    '茶 山_files/640': png(1),
    '茶 山_files/640(1)': png(2),
    '茶 山_files/a#b': png(3),
    '茶 山_files/notes.txt': 'no image',
    '茶 山_files/saved_resource.html': '<p>a frame</p>',
  })
  symlinkSync(join(outside, 'private.png'), join(from, 'link.png'))
  const { stdout, stderr, status } = await cli([from])
  const { body: text, url } = readArticle(stdout.trim())
  assert.deepEqual([picturesOf(stdout.trim()), url, status], [[1, 2, 3].map(png), shortLink(7), 0])
  assert.deepEqual([text.split(MISSING).length - 1, /weixin/.test(text)], [refused.length, false])
  assert.match(stderr, /5 image\(s\) not saved: Pictures are missing from the saved file/)
})

for (const [name, pack] of Object.entries({
  'a.mhtml': (html, images) =>
    mhtml(
      html,
      images.map(([url, bytes]) => [
        url.startsWith('cid:') ? `Content-ID: <${url.slice(4)}>` : `Content-Location: ${url}`,
        bytes,
      ]),
    ),
  'a.webarchive': webArchive,
})) {
  const body = `<p><img data-src="${imageLink('a')}" src="${imageLink('a')}&amp;tp=webp&amp;wx_lazy=1"></p><p><img src="cid:b@x"></p>`
  const packed = Buffer.from(
    pack(page(body), [
      [`${imageLink('a')}&tp=webp&wx_lazy=1`, png('a')],
      ['cid:b@x', png('b')],
    ]),
  )

  test(`${name} gives its article, its link and its pictures with no request`, async t => {
    const { file, title, resolvedUrl } = await saved(t, { [name]: packed }, { saveImages: true })
    assert.deepEqual(
      [title, resolvedUrl, picturesOf(file), site.requests],
      ['茶山', shortLink(7), [png('a'), png('b')], []],
    )
  })

  test(`${name} with damaged bytes gives an article or a clear failure, and cut short never part of its text`, async () => {
    const random = seeded(14)
    for (let round = 0; round < 300; round++) {
      const damaged = Buffer.from(packed)
      for (let count = 0; count < 3; count++) damaged[Math.floor(random() * damaged.length)] = random() * 256
      assert.notEqual((await convert(damaged)).code, 'internal')
      const cut = await convert(packed.subarray(0, random() * packed.length))
      assert.ok(cut.kind === 'failure' || cut.body.includes(PROSE))
    }
  })
}

test('a web archive whose entries multiply each other is refused', async () => {
  const endless = Array.from({ length: 40 }).reduce(inner => [inner, inner], ['x'])
  assert.equal((await convert(bplist({ WebSubresources: endless }))).code, 'incomplete')
})

test("a folder is read with its subfolders, and one file name in many pages is no banner of the account's", async t => {
  const names = ['a', 'b/c', 'b/d/e', 'f', 'g']
  const files = names.flatMap(name => [
    [`${name}/index.html`, page('<p><img src="image/1.png"></p>', { title: name })],
    [`${name}/image/1.png`, png(name)],
  ])
  const { scrape, folder } = library(t)
  const { articles } = await scrape({ pages: [folderWith(Object.fromEntries(files))] })
  assert.deepEqual(
    articles.flatMap(({ file }) => picturesOf(file)),
    names.map(png),
  )
  assert.deepEqual(codes(await scrape({ pages: [join(folder, 'images')] })), ['bad_file'])
})

test('an embedded picture whose file was deleted is reported, and comes back with its page', async t => {
  const { folder, scrape, from, file } = await saved(
    t,
    { 'a.html': page(`<img src="${embedded(png(1))}">`) },
    { fileName: '{account}/{title}' },
  )
  rmSync(join(folder, 'images'), { recursive: true })
  await scrape({ pages: [from] })
  assert.deepEqual(
    [picturesOf(file), filesBelow(folder).length, readdirSync(join(folder, 'images')).length],
    [[png(1)], 1, 1],
  )
})

const older = (head, body) => Buffer.from(`<html><head>${head}</head><body>${body}</body></html>`)

test('a saved picture post has the pictures of its slider, or says that they are missing', async t => {
  const slide = (address, source) => `<div class=swiper_item ${address}><div><img src="${source}"></div></div>`
  const slider =
    slide('', embedded(png(1))) +
    slide(`data-src="${imageLink(1)}"`, embedded(png(1))) +
    slide(`data-src="${imageLink(2)}"`, 'data:,')
  const [title, words] = ['<meta property="og:title" content="两张图">', `<p id=js_image_desc>${PROSE}</p>`]
  assert.deepEqual(picturesOf((await saved(t, { 'a.html': older(title, slider + words) })).file), [
    png(1),
    imageLink(2),
  ])
  const { imagesMissing, imageFailures } = await saved(t, { 'a.html': older(title, words) })
  assert.deepEqual([imagesMissing, imageFailures[0].code], [1, 'incomplete'])
})

test('a saved text post without its text is a failure', async () => {
  const furniture =
    '<div id="js_content"><div class="wx_follow_nickname">山野笔记的公众号名片</div><p id="js_text_desc"></p></div>'
  assert.equal((await convert(older('', furniture))).code, 'empty')
})

test("an older share has the sharer's words and the whole shared article", async () => {
  const share = `<p id="js_share_notice"><script>document.getElementById('js_share_notice').innerHTML = "好文\\x26amp;好茶".replace(/\\r/g, "")</script></p>
    <div id="js_share_author">茶事</div><div id="js_content"></div><span id="js_share_source" data-url="${shortLink(7)}">阅读全文</span>
    <script id="content_tpl" type="text/html"><p>${PROSE}</p></script>`
  const { type, body } = await convert(older('<meta property="og:title" content="分享">', share))
  assert.deepEqual([type, body], ['repost', `> 好文&好茶\n\n[转载自] [茶事](${shortLink(7)})\n\n${PROSE}`])
})

test('older text and picture posts have their words and pictures, and no escape or entity', async () => {
  const ofType = (type, title, body = '') =>
    convert(
      older(
        `<meta property="og:title" content="${title}">`,
        `<div id="js_content">${body}</div><script>window.item_show_type = '${type}'</script>`,
      ),
    )
  const text = await ofType(10, `早起。\\n\\n${PROSE}\\n\\n${PROSE}`)
  assert.deepEqual([text.title, text.body], ['早起', `早起。\n\n${PROSE}\n\n${PROSE}`])
  const picture = await ofType(8, '一\\n二', `<div id="img_list"><img src="${imageLink('a')}"></div>`)
  assert.deepEqual([picture.title, picture.images], ['一 二', [imageLink('a')]])

  const tags =
    '<meta name="author" content="甲&amp;amp;乙"><meta property="og:description" content="红\\x26amp;nbsp;绿\\x0a白">'
  const { title, author, digest } = await convert(Buffer.from(page('', { top: tags, title: 'C 语言的 \\n' })))
  assert.deepEqual([title, author, digest], ['C 语言的 \\n', '甲&乙', '红 绿 白'])
  assert.equal((await convert(Buffer.from(post({ desc: '红&amp;nbsp;绿' })))).digest, '红 绿')
})

test('a page that only forwards names its target, and says nothing of a moved account', async () => {
  const { code, message } = await convert(Buffer.from(sogouHop(1)))
  assert.deepEqual([code, /signature=a\*b-1/.test(message)], ['forwarded', true])
})

test('a new name has none of the signs that break a link in Obsidian', async t => {
  const { folder } = await saved(t, { 'a.html': page('', { title: '周刊 #3 [茶] ^_^' }) })
  assert.deepEqual(filesBelow(folder), ['周刊 ＃3 ［茶］ ＾_＾.md'])
})

// Every later release must pass this with the sample folder unchanged.
test('a stored folder with an embedded picture and a recording is rebuilt with both', async t => {
  const { folder, scraper } = library(t, { fileName: '{account}/{title}' })
  cpSync(new URL('archive-v2-copies', import.meta.url), folder, { recursive: true })
  const { articles, failures } = await scraper.rebuild()
  assert.deepEqual([picturesOf(articles[0].file), failures], [[png('own')], []])
  assert.match(readArticle(articles[0].file).body, /\[本地\]\(\.\.\/media\/\w+\.mp3\)/)
})
