import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { extract, focus } from 'dsh-ab-wechat-scrape/core'
import { PROSE } from './support/pages.mjs'

const LAYOUTS = {
  news: {
    kept: ['受暖冬影响', '十二万亩', '宜尽早采收', '![茶农在采摘](https://example.com/a.jpg)'],
    dropped: ['登录', '当前位置', '招租', '分享到', '秋茶减产', '养生茶', '备案号'],
  },
  docs: {
    kept: ['## 日期格式', '```yaml\n---\n# 水温\nwater:\n  degrees: 85\n```', '| since | 今天 |', '不受影响'],
    dropped: ['快速开始', '¶', '生成器'],
  },
  forum: { kept: ['还剩半斤', '分成小包', '别和剩菜'], dropped: ['立即注册', '小黑屋'] },
}
for (const [name, { kept, dropped }] of Object.entries(LAYOUTS)) {
  test(`the main content of a Chinese ${name} page`, async () => {
    const { text } = await extract(readFileSync(new URL(`web/${name}.html`, import.meta.url)), {
      url: 'https://example.com/page',
      mode: 'markdown',
    })
    assert.deepEqual(
      [kept.filter(part => !text.includes(part)), dropped.filter(part => text.includes(part))],
      [[], []],
      text,
    )
  })
}

test('GBK and Big5 are read whether they are declared, misdeclared or not', async () => {
  const sentence = {
    gbk: ['d6d0b9fab5c4b2e8d2b6cec4bbafd2d1beadd3d0bcb8c7a7c4eab5c4c0facab7a1a3', '中国的茶叶文化已经有几千年的历史。'],
    big5: [
      'a4a4b0eaaabaaff9b8ada4e5a4c6a477b867a6b3b458a464a67eaababefaa576a143',
      '中國的茶葉文化已經有幾千年的歷史。',
    ],
  }
  for (const [charset, [hex, expected]] of Object.entries(sentence)) {
    for (const declared of [`<meta charset="${charset}">`, '<meta charset="utf-8">', '']) {
      const page = await extract(Buffer.concat([Buffer.from(`${declared}<p>`), Buffer.from(hex, 'hex')]))
      assert.deepEqual([page.text, page.charset], [expected, charset])
    }
  }
})

test('a page of links keeps them, and a page of scripts says that it needs a browser', async () => {
  assert.equal((await extract('<ul><li><a href="/a">甲篇</a><li><a href="/b">乙篇</a></ul>')).text, '• 甲篇\n• 乙篇')
  assert.equal((await extract('<div id="app"></div><script src="app.js"></script>')).needsBrowser, true)
})

test('signs that need entities come through', async () => {
  const page = await extract(`<title>甲 &amp; 乙 &amp;lt;</title><p>${PROSE.repeat(9)}a &lt;b&gt; &amp;amp; c</p>`)
  assert.deepEqual([page.title, page.text.slice(-13)], ['甲 & 乙 &lt;', 'a <b> &amp; c'])
})

test('a page of unclosed wrappers keeps its text', async () => {
  assert.equal((await extract(`<div><p>${PROSE}</p>`.repeat(300))).text.split(PROSE).length, 301)
})

const FILLER = `${PROSE}\n`.repeat(40)

test('focus keeps the answering sentences in page order, covers every term, and marks the gaps', async () => {
  const text = `${FILLER}炒青的锅温在两百度上下。\n${FILLER}The cooperative was founded in 1987.\n${FILLER}`
  const { content, fallback, total } = await focus(text, 'founding year 炒青 锅温', { maxChars: 80 })
  assert.deepEqual(
    [content, fallback, total],
    ['[…]\n炒青的锅温在两百度上下。\n[…]\nThe cooperative was founded in 1987.\n[…]', false, 122],
  )
  assert.match((await focus(text, '锅')).content, /锅温/)
})

test('focus gives an outline when nothing matches', async () => {
  const { content, fallback } = await focus(`开头。\n${FILLER}## 炒制\n${FILLER}结尾。`, 'bicycle')
  assert.equal(fallback, true)
  assert.match(content, /^开头。.*## 炒制.*结尾。$/s)
})
