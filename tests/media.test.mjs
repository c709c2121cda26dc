import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { convert } from 'dsh-ab-wechat-scrape/core'
import { library, mounted } from './support/doors.mjs'
import { imageLink, olderPost, post, PROSE, shortLink } from './support/pages.mjs'
import { everythingIn, readArticle, until } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const MP3 = Buffer.from('ID3 a song of the hills')
const MP4 = Buffer.concat([Buffer.from('\0\0\0\x18ftypisom'), Buffer.alloc(3 << 20, 'frame')])
const FRAME = `<iframe class="video_iframe" data-mpvid="wxv_7" data-cover="${encodeURIComponent(imageLink('cover'))}"></iframe>`
const version = (id, level) => ({
  format_id: id,
  video_quality_level: level,
  duration_ms: 3_725_000,
  url: `http://mpvideo.qpic.cn/v.f${id}.mp4?dis_t=1&amp;auth_key=SIGNED`,
})
const article = post({
  body: `<p>${PROSE}</p>${FRAME}<mpvoice name="山歌" play_length="61000" voice_encode_fileid="Mz9" isaac2="1"></mpvoice>`,
  video_page_infos: [{ video_id: 'wxv_7', mp_video_trans_info: [version(10104, 1), version(10002, 3)] }],
})
const serve = video =>
  site.serve(request => ({ 'mp.weixin.qq.com': article, 'res.wx.qq.com': MP3 })[request.url.host] ?? video(request))
const storedIn = file =>
  [...readArticle(file).body.matchAll(/\[本地\]\((.*?media.*?)\)/g)].map(([, link]) =>
    readFileSync(join(dirname(file), link)),
  )
const half = response =>
  response.writeHead(200, { 'content-length': MP4.length }).write(MP4.subarray(0, 2 << 20), () => {})

test('a card keeps its cover, its length and its id, in each template', async () => {
  const card = `![](${imageLink('cover')})  \n[视频] 1:02:05 · wxv_7`
  const script =
    "var videoPageInfos = [{ video_id: 'wxv_7' || '', mp_video_trans_info: [{ duration_ms: '3725000' * 1 || 0 }] }]"
  const video_page_info = { video_id: 'wxv_7', mp_video_trans_info: [version(1, 1)] }
  for (const page of [
    article,
    olderPost(FRAME, script),
    post({ item_show_type: 5, cdn_url: imageLink('cover'), video_page_info }),
  ])
    assert.ok((await convert(Buffer.from(page))).body.includes(card))
  const voice_page_info = { voice_id: 'Mz9', duration: 61, cover_url: imageLink('cover') }
  assert.equal(
    (await convert(Buffer.from(post({ item_show_type: 7, body: '山歌', voice_page_info })))).body,
    `![](${imageLink('cover')})  \n[音频] [点此播放 · 1:01](https://res.wx.qq.com/voice/getvoice?mediaid=Mz9&voice_type=1)\n\n山歌`,
  )
})

test('saveMedia stores the best video and the audio once, and the links outlast a refresh and a move', async t => {
  serve(() => MP4)
  const { scrape, folder } = library(t, { saveMedia: true })
  const { file, mediaMissing } = (await scrape({ url: shortLink(1) })).articles[0]
  await scrape({ url: shortLink(1) })
  assert.deepEqual([storedIn(file), mediaMissing], [[MP4, MP3], undefined])
  assert.deepEqual(
    site.requests.slice(1).map(({ url }) => url.pathname),
    ['/v.f10002.mp4', '/voice/getvoice'],
  )
  assert.doesNotMatch(everythingIn(folder), /SIGNED/)

  const other = library(t, { outputDir: folder, fileName: '{account}/{title}' })
  await other.scrape({ url: shortLink(1), refresh: true })
  assert.deepEqual(storedIn((await other.scraper.rebuild({})).articles[0].file), [MP4, MP3])
})

for (const takesRanges of [true, false]) {
  test(`a broken download leaves the article whole, and a later call ${takesRanges ? 'resumes' : 'repeats'} it`, async t => {
    serve(() => half)
    const { scrape, folder } = library(t, { saveMedia: true, timeoutMs: 1000 })
    const { file, mediaFailures } = (await scrape({ url: shortLink(1) })).articles[0]
    assert.deepEqual(
      [storedIn(file), mediaFailures.map(({ url, code }) => [url, code])],
      [[MP3], [['wxv_7', 'timeout']]],
    )

    const rest = {
      status: 206,
      headers: { 'content-range': `bytes ${2 << 20}-${MP4.length - 1}/${MP4.length}` },
      body: MP4.subarray(2 << 20),
    }
    serve(() => (takesRanges ? rest : MP4))
    await scrape({ url: shortLink(1) })
    assert.deepEqual(
      [storedIn(file), site.requests.map(({ headers }) => headers.range)],
      [
        [MP4, MP3],
        [undefined, `bytes=${2 << 20}-`],
      ],
    )
    assert.deepEqual(readdirSync(join(folder, '.wechat-scrape/downloads')), [])
  })
}

test('a cancel ends a download at once, with the article saved', async t => {
  serve(() => half)
  const [{ scrape, folder }, controller] = [library(t, { saveMedia: true, timeoutMs: 600_000 }), new AbortController()]
  const call = scrape({ url: shortLink(1) }, { signal: controller.signal })
  await until(() => site.asked(/mp4/).length > 0)
  controller.abort()
  await assert.rejects(call)
  assert.match(readArticle(join(folder, '文章 100.md')).body, /wxv_7/)
})

test('a video past the limit, or an answer that is no video, is reported and not stored', async t => {
  const huge = response => response.writeHead(200, { 'content-length': 3 * 2 ** 30 }).write('x')
  for (const [answer, code] of [
    [huge, 'too_large'],
    ['<html>sorry</html>', 'unsupported_type'],
    [{ status: 403 }, 'http_error'],
  ]) {
    serve(() => answer)
    const { file, mediaFailures } = (await library(t, { saveMedia: true }).scrape({ url: shortLink(1) })).articles[0]
    assert.deepEqual([storedIn(file), mediaFailures.map(failure => failure.code)], [[MP3], [code]])
    assert.doesNotMatch(JSON.stringify(mediaFailures), /SIGNED/)
  }
})

test('dsh, which cannot store them, says so and asks for none', async t => {
  serve(() => MP4)
  const { text } = await (await mounted(t, { saveMedia: true })).tool({ url: shortLink(1) })
  assert.match(text, /2 audio or video file\(s\) not saved: This host cannot store/)
  assert.equal(site.requests.length, 1)
})
