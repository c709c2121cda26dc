import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { convert } from 'dsh-ab-wechat-scrape/core'
import { library } from './support/doors.mjs'
import { imageLink, midOf, post, PROSE, range, shortLink } from './support/pages.mjs'
import { readArticle } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const paragraphs = lines => lines.map(line => `<p>${line}</p>`).join('')
const image = (name, ratio) => `<img data-src="${imageLink(name)}" data-ratio="${ratio}">`
const link = number => `<a href="${shortLink(number)}">山中第${number}年的茶事与天气</a>`
const TEXT = paragraphs(range(12).map(day => `第${day}天，${PROSE}采茶的人天不亮就出了门。`))
const removedFrom = async (body, title) => (await convert(post({ body, title }))).removed.map(({ text }) => text)

test("an account's banner goes once the folder has seen it repeated, and rebuild does the same for its first articles", async t => {
  const body = mid =>
    paragraphs([
      image('banner', 0.3),
      `第${mid}篇。${PROSE}`,
      image(`own${mid}`, 0.7),
      `${PROSE}${mid}`,
      '来源：山野笔记',
      image('code', 1),
    ])
  site.serve(({ url }) =>
    post({ mid: midOf(url), body: body(midOf(url)), nick_name: midOf(url) === 7 ? '别家' : '山野笔记' }),
  )
  const { scrape, scraper, folder } = library(t)
  const { articles } = await scrape({ urls: range(5).map(shortLink) })
  const counts = () => articles.map(({ file }) => readArticle(file).imageCount)
  assert.deepEqual(counts(), [3, 3, 3, 1, 1])

  rmSync(join(folder, '.wechat-scrape/accounts'), { recursive: true })
  const { removed } = (await scraper.rebuild({ preview: true })).articles[0]
  assert.deepEqual(
    removed.map(({ rule, text }) => [rule, text]),
    ['banner', 'code'].map(name => ['repeated', imageLink(name)]),
  )
  await scraper.rebuild()
  articles.push(...(await scrape({ urls: [shortLink(6), shortLink(7)] })).articles)
  assert.deepEqual(counts(), [1, 1, 1, 1, 1, 1, 3])
  assert.ok(articles.every(({ file }) => readArticle(file).body.includes('来源：山野笔记')))
  assert.equal((await convert(post({ body: body(8) }))).images.length, 3)
})

test('a prompt goes with its QR image, and never with a photograph', async () => {
  const prompt = '长按识别二维码关注我们'
  assert.deepEqual(await removedFrom(TEXT + paragraphs([image('photo', 0.6), prompt, image('code', 1)])), [
    prompt,
    imageLink('code'),
  ])
  const { body } = await convert(post({ body: `${TEXT}<p>${image('photo', 0.6)}觉得不错，点个「在看」吧</p>` }))
  assert.ok(body.includes(imageLink('photo')) && !body.includes('在看'))
})

test('a list of past articles goes whole, in a table too, unless it is what the article is', async () => {
  const links = range(6).map(link)
  assert.equal((await removedFrom(TEXT + paragraphs(['往期推荐', ...links]))).length, 7)
  const table = `<table>${range(3)
    .map(row => `<tr><td>${links[row - 1]}</td><td>${links[row + 2]}</td></tr>`)
    .join('')}</table>`
  assert.doesNotMatch((await convert(post({ body: `${TEXT}<p>往期推荐</p>${table}` }))).body, /往期|茶事/)
  assert.deepEqual(await removedFrom(paragraphs([PROSE, ...links]), '历年文章目录'), [])
  assert.deepEqual(await removedFrom(TEXT + paragraphs(['参考资料', ...links])), [])
})

test("credits, disclosures, an article's facts and a notice's steps stay, even between two prompts", async () => {
  for (const [title, ...lines] of [
    ['随笔', '本文转载自公众号山野志', '编辑｜小山', '本文为推广，内容由品牌方提供'],
    ['随笔', '后台回复 20240305 获取本文代码', '提取码：ab12'],
    ['随笔', '点击“阅读原文”查看英文原文', '推送｜小山', '转载请联系原作者'],
    ['白茶为什么不炒', '关注公众号，回复“白茶”，我们接着讲'],
    ['云雾茶社成立了', '云雾茶社由十二户茶农发起，是山里第一个自己定价、自己找销路的合作组织。'],
    ['随笔', '去年我把炒茶的每一个步骤都记了下来，写在下面这一篇里：', link(1)],
    ['居住登记办理通知', '1、关注“山城公安”公众号', '2、点击“服务”，扫码登录', '联系人：0571-0000000'],
  ]) {
    const { body } = await convert(
      post({ title, body: TEXT + paragraphs(['点击上方蓝字关注我们', ...lines, '喜欢就点个在看吧']) }),
    )
    assert.deepEqual(
      lines.filter(line => !body.includes(line.replace(/<.*?>/g, ''))),
      [],
    )
  }
})
