import assert from 'node:assert/strict'
import { test } from 'node:test'
import { convert } from 'dsh-ab-wechat-scrape/core'
import {
  ALBUM,
  BIZ,
  escapeHtml,
  imageLink,
  longLink,
  notice,
  olderPost,
  post,
  PROSE,
  shortLink,
} from './support/pages.mjs'

for (const wrapped of [true, false]) {
  test(`an article's facts come from the script data ${wrapped ? 'with' : 'without'} JsDecode`, async () => {
    const appmsgalbuminfo = { title: '山野合集', link: escapeHtml(`${ALBUM}#wechat_redirect`), content_size: 12 }
    const page = post({
      wrapped,
      title: 'A & "B" \\ C',
      cdn_url: 'http://mmbiz.qpic.cn/c/0',
      link: shortLink(1),
      source_url: 'https://example.com/?a=1&amp;b=2',
      appmsgalbuminfo,
    })
    assert.deepEqual(await convert(Buffer.from(page)), {
      kind: 'article',
      title: 'A & "B" \\ C',
      account: '山野笔记',
      author: '编辑部',
      publishTime: '2024-03-05T08:53:20+08:00',
      url: shortLink(1),
      cover: 'https://mmbiz.qpic.cn/c/0',
      id: '3000000001-100-1',
      type: 'article',
      digest: '摘要',
      sourceUrl: 'https://example.com/?a=1&b=2',
      album: { title: '山野合集', url: ALBUM, total: 12 },
      paidPreview: false,
      images: [],
      removed: [],
      body: PROSE,
    })
  })
}

test('an older page is read from its variables and its body element alone', async () => {
  const { title, account, author, publishTime, id, body } = await convert(olderPost(`<div><p>${PROSE}</p></div>`))
  assert.deepEqual(
    [title, account, author, publishTime, id, body],
    ['旧&模板', '山野笔记', '编辑部', '2018-03-20T11:19:59+08:00', '3000000001-77-2', PROSE],
  )
})

test('a page saved without its scripts is read from its markup, in any encoding', async () => {
  const page = `<html><body><h1 id=activity-name> 另存的页面 </h1><a id=js_name>山野笔记</a><em id=publish_time>2024年3月5日 08:53</em><div id=js_content><p>${PROSE}</p></div></body></html>`
  for (const bytes of [Buffer.from(page), Buffer.from(`\ufeff${page}`), Buffer.from(`\ufeff${page}`, 'utf16le')]) {
    const { title, account, publishTime, body } = await convert(bytes)
    assert.deepEqual(
      [title, account, publishTime, body],
      ['另存的页面', '山野笔记', '2024-03-05T08:53:00+08:00', PROSE],
    )
  }
  assert.equal((await convert(Buffer.from(`\ufeff${post()}`, 'utf16le'))).body, PROSE)
})

test('a picture post has its caption with its breaks, then exactly its own pictures', async () => {
  const picture = name => ({ cdn_url: imageLink(name), watermark_info: { cdn_url: imageLink('mark') } })
  const caption = '第一行 a<b\n第二行\n\n<a class="wx_topic_link">#春茶</a>'
  const { type, body } = await convert(
    post({ item_show_type: 8, body: caption, picture_page_info_list: [picture('one'), picture('two')] }),
  )
  assert.equal(type, 'picture')
  assert.equal(body, `第一行 a\\<b  \n第二行\n\n\\#春茶\n\n![](${imageLink('one')})\n\n![](${imageLink('two')})`)
})

test('an untitled text post keeps its whole text under a short derived title', async () => {
  const text = `今天去了茶园。${PROSE}\n明天再去。`
  const page = is_user_title =>
    post({
      item_show_type: 10,
      title: is_user_title ? '自己的标题' : text,
      body: '',
      dom: '山野笔记，，',
      text_page_info: { content_noencode: text, is_user_title },
    })
  const { title, type, body } = await convert(page(0))
  assert.deepEqual([title, type, body], ['今天去了茶园', 'text', text.replace('\n', '  \n')])
  assert.equal((await convert(page(1))).title, '自己的标题')
})

test('a share has the comment, the source link and the shared article', async () => {
  const copyright_info = {
    copyright_stat: 2,
    platform: '茶事',
    reprint_url: escapeHtml(longLink(5, '')),
    guide_words: '值得一读',
  }
  const { type, body, sourceUrl } = await convert(post({ copyright_info }))
  assert.deepEqual([type, sourceUrl], ['repost', longLink(5, '')])
  assert.equal(body, `> 值得一读\n\n[转载自] [茶事](${longLink(5, '')})\n\n${PROSE}`)
})

test('video and audio posts give a line for the player, and their description', async () => {
  const video = await convert(
    post({
      item_show_type: 5,
      body: '短片',
      link: shortLink(2),
      dom: '播放器 倍速 全屏',
      video_page_info: { video_id: 'wxv_1' },
    }),
  )
  assert.deepEqual([video.type, video.body], ['video', `[视频] [点此播放 · wxv_1](${shortLink(2)})\n\n短片`])
  const audio = await convert(
    post({ item_show_type: 7, body: '', desc: '一段录音', voice_page_info: { voice_id: 'Mz1' } }),
  )
  assert.deepEqual(
    [audio.type, audio.body],
    ['audio', '[音频] [点此播放](https://res.wx.qq.com/voice/getvoice?mediaid=Mz1&voice_type=1)\n\n一段录音'],
  )
})

test('a paid preview is marked, even an empty one, and a bought copy is not', async () => {
  const preview = body => convert(post({ is_pay_subscribe: 1, body }))
  assert.equal((await preview(`<p>${PROSE}</p><mp-pay-preview-filter></mp-pay-preview-filter>`)).paidPreview, true)
  assert.equal((await preview('')).paidPreview, true)
  assert.equal((await preview(`<p>${PROSE}</p>`)).paidPreview, false)
})

const NOTICES = [
  ['blocked', notice('环境异常')],
  [
    'blocked',
    `<html><body><script>document.write('<p>你的访问过于频繁，需要从微信打开验证身份</p>')</script></body></html>`,
  ],
  ['deleted', notice('该内容已被发布者删除')],
  ['deleted', notice('The content has been deleted by the author.')],
  ['violation', notice('此内容因违规无法查看')],
  ['violation', notice('此内容被投诉且经审核涉嫌侵权，无法查看。')],
  ['violation', notice('此内容发送失败无法查看')],
  ['violation', '<html><body class="page_rumor"><p>详情</p></body></html>'],
  ['account_closed', notice('此帐号已被屏蔽, 内容无法查看')],
  ['account_closed', notice('此账号已自主注销，内容无法查看')],
  ['migrated', notice('该公众号已迁移')],
  ['migrating', notice('此帐号处于帐号迁移流程中')],
  ['unavailable', '<html><title>该内容暂时无法查看</title><body></body></html>'],
  [
    'private',
    '<html><body><div id="app"></div><script src="//res.wx.qq.com/assets/private.a1b2.js"></script></body></html>',
  ],
  ['expired', notice('链接已过期')],
  ['bad_link', notice('参数错误')],
  ['system_error', '<html><body><p class="global_error_msg">系统出错</p></body></html>'],
  ['client_only', '<html><title>验证</title><body><h4>请在微信客户端打开链接。</h4></body></html>'],
  ['needs_browser', olderPost('')],
  ['incomplete', olderPost(`<p>${PROSE}</p><p>未完`).split('未完')[0]],
  ['unrecognised', '<html><body><p>Hello</p></body></html>'],
  ['unrecognised', ''],
]
for (const [index, [code, page]] of NOTICES.entries()) {
  test(`page ${index + 1} that is no article fails as ${code}, with a remedy`, async () => {
    const result = await convert(page, { url: shortLink(1) })
    assert.deepEqual([result.kind, result.code], ['failure', code])
    assert.match(result.message, /[.;] [A-Za-z]/)
  })
}

test('an article that quotes a notice, or the markers that we search for, is still that article', async () => {
  const quoted = `<p class="weui-msg__title">该内容已被发布者删除</p><p>window.cgiDataNew = { title: '假的', content_noencode: '假的正文假的正文假的正文' }; id="js_content" var ct = "1"</p>`
  const current = await convert(post({ body: quoted, dom: quoted }))
  assert.deepEqual([current.title, current.body.startsWith('该内容已被发布者删除')], ['文章 100', true])
  const older = await convert(olderPost(quoted))
  assert.deepEqual([older.title, older.publishTime.slice(0, 4)], ['旧&模板', '2018'])
})

test('a page that links to articles is a list', async () => {
  const page = `<title>目录</title><a href="${shortLink(1)}?scene=1">一</a><a href="${shortLink(1)}">一</a><li data-link="${escapeHtml(longLink(2))}"></li><a href="https://example.com/">别处</a>`
  assert.deepEqual(await convert(page), { kind: 'list', title: '目录', links: [shortLink(1), longLink(2)] })
})

test('an article of images alone is kept; a prompt with its QR code, or a lone code, is not', async () => {
  const image = (name, more = '') => `<p><img data-src="${imageLink(name)}" ${more}></p>`
  assert.deepEqual((await convert(post({ body: image('comic') }))).images, [imageLink('comic')])
  assert.equal((await convert(post({ body: `<p>长按识别二维码关注我们</p>${image('qr')}` }))).code, 'empty')
  assert.equal((await convert(post({ body: image('qr', 'alt="二维码"') }))).code, 'empty')
  assert.equal((await convert(post({ body: '<p>太短</p>' }))).code, 'empty')
  assert.equal((await convert(post({ body: '<p>太短</p>' }), { minBodyChars: 2 })).body, '太短')
})

test('each removal names its rule and text, and filterAds turns the filter off', async () => {
  const page = post({
    body: `<p>点击上方蓝字关注我们</p><p>${PROSE}</p><mpcps></mpcps><mp-common-profile data-id="${BIZ}" data-nickname="山野笔记"></mp-common-profile>`,
  })
  assert.deepEqual((await convert(page)).removed, [
    { rule: 'prompt', text: '点击上方蓝字关注我们' },
    { rule: 'advert', text: '[广告]' },
    { rule: 'own-card', text: '[公众号] 山野笔记' },
  ])
  assert.match((await convert(page, { filterAds: false })).body, /蓝字/)
  assert.match((await convert(page, { promoMaxChars: 5 })).body, /蓝字/)
})

test("promoPatterns take JavaScript's syntax", async () => {
  const removes = async (pattern, line) =>
    (await convert(post({ body: `<p>${PROSE}</p><p>${line}</p>` }), { promoPatterns: [pattern] })).removed.length === 1
  for (const [pattern, hit, miss] of [
    ['^本期赞助(?!人)', '本期赞助：某茶行', '本期赞助人名单'],
    ['/sponsored\\/ad/i', 'Sponsored/AD', 'Sponsored'],
    ['\\bVIP\\b', '开通VIP会员', 'VIPER'],
    ['[\\u4e00-\\u9fa5]{2}\\d+元', '仅需99元', '仅需９９元'],
    ['\\ud83d\\udc49[^]{促}', '👉来{促}', '来{促}'],
    ['^(a+)+\\1b$', 'aab', `${'a'.repeat(150)}c`],
  ]) {
    assert.deepEqual([await removes(pattern, hit), await removes(pattern, miss)], [true, false], pattern)
  }
  await assert.rejects(convert(post(), { promoPatterns: ['(unclosed'] }), /promoPatterns/)
})

test('a long paragraph is wrapped at sentence ends, in both formats', async () => {
  for (const format of ['markdown', 'text']) {
    const lines = (await convert(post({ body: `<p>${PROSE.repeat(500)}</p>` }), { format })).body.split('\n')
    assert.equal(lines.join(''), PROSE.repeat(500))
    assert.ok(lines.every(line => line.length <= 2000 && line.endsWith('。')))
  }
})

test('a page past a limit is refused, and one just within it is read', async () => {
  for (const tag of ['<span>', '<div>', '<b>', '<blockquote>', '<table><td>', '<ul><li>', '<svg>']) {
    assert.equal((await convert(post({ body: tag.repeat(100_000) + PROSE }))).code, 'too_large', tag)
    assert.match((await convert(post({ body: tag.repeat(230) + PROSE }))).body, /茶园/, tag)
  }
  assert.equal((await convert(post({ body: '<section>'.repeat(900) + PROSE }))).body, PROSE)
  assert.equal((await convert(Buffer.alloc(33 << 20))).code, 'too_large')
})

test('a wrong call rejects', async () => {
  await assert.rejects(convert(42), /must be a Buffer/)
  await assert.rejects(convert(post(), { format: 'pdf' }), /markdown/)
})
