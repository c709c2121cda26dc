// Real saved copies, and every body of the corpus. Skipped unless WECHAT_CORPUS names their folder.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { brotliDecompressSync, gunzipSync } from 'node:zlib'
import { convert } from 'dsh-ab-wechat-scrape/core'
import MarkdownIt from 'markdown-it'
import { parseFragment } from 'parse5'
import { library } from './support/doors.mjs'
import { post } from './support/pages.mjs'
import { readArticle, scratch } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const corpus = process.env.WECHAT_CORPUS
const site = await useStandIn()
const bytesOf = name => gunzipSync(readFileSync(join(corpus, 'saved', `${name}.gz`)))
const NO_ESCAPE = /^(?!.*(\\x..|\\n|&[a-z]+;))/s

/** By field: its value, or a pattern for it. `stored` and `remote` count the images. */
const RIGHT = {
  'verify-2024.html': { code: 'blocked' },
  'exporter-text-post.html': { code: 'empty' },
  'rebuilt-audio-post.html': { type: 'audio', body: /^!\[\].*\n\[音频\].*5:23/, digest: NO_ESCAPE },
  'rebuilt-video-post.html': { type: 'video', body: /\[视频\] 16:32/ },
  'video-post-2024.html': { type: 'video', body: NO_ESCAPE, digest: NO_ESCAPE },
  'article-mpvideo.html': { body: /!\[\].*\n\[视频\] 0:12/ },
  'article-mpvoice.html': { body: /\[音频\] \[.+ · 4:24\]\(https/ },
  'body-mpaudio-2026.html': { body: /\[音频\] \[.+ · 8:08\]\(https/ },
  'body-paid-preview.html': { paidPreview: true },
  'share-content-tpl.html': { type: 'repost', body: /^> .{20,}\n\n\[转载自\].{3000}/s },
  'text-post-title-only.html': { type: 'text', body: /^(.+\n\n){10}/, title: NO_ESCAPE },
  'picture-2022.html': { type: 'picture', remote: 1, title: NO_ESCAPE },
  'singlefile-all-images-lost.html': { stored: 2, remote: 3 },
  'singlefile-only-image.html': { stored: 1, remote: 0 },
  'singlefile-picture-post.html': { stored: 2, remote: 1, publishTime: '2024-03-21T23:36:00+08:00' },
  'chrome-complete-2021.html': { remote: 20 },
  'derived-chrome-files.html': { imagesMissing: 1, body: /^(?!.*x_files)/s },
  'wechatdownload.mhtml': { stored: 48, remote: 0 },
  'wechatdownload-picture.html': { imagesMissing: 1 },
  'author-double-escaped.html': { author: /^\S+&[^a]+$/ },
}

function* shown(node) {
  const attribute = name => node.attrs?.find(attr => attr.name === name)?.value ?? ''
  const isHidden =
    /display: ?none|visibility: ?hidden/.test(attribute('style')) || node.attrs?.some(({ name }) => name === 'hidden')
  // Formulas become TeX, and line numbers and players' controls are no text of the article's.
  const isRewritten = attribute('data-formula') || /line-index|pre-numbering|video_iframe/.test(attribute('class'))
  if (isHidden || isRewritten || /^(script|noscript|style|title|desc|defs|math|mjx-container)$/.test(node.nodeName))
    return
  yield node.nodeName === 'img' ? { image: attribute('data-src') || attribute('src') } : { text: node.value ?? '' }
  for (const child of node.childNodes ?? []) yield* shown(child)
}

describe('real saved copies and bodies', { skip: !corpus && 'WECHAT_CORPUS is not set' }, () => {
  for (const [name, right] of Object.entries(RIGHT)) {
    test(name, async t => {
      const path = join(scratch(), name)
      writeFileSync(path, bytesOf(name))
      const { articles, failures } = await library(t, { filterAds: false }).scrape({ pages: [path] })
      const body = articles[0] ? readArticle(articles[0].file).body.split('## 图片列表')[0] : ''
      const count = start => new Set(body.match(new RegExp(`(?<=!\\[[^\\]]*\\]\\()${start}[^)]*`, 'g'))).size
      const found = { ...articles[0], ...failures[0], body, stored: count('images/'), remote: count('http') }
      for (const [field, value] of Object.entries(right)) {
        if (value instanceof RegExp) assert.match(found[field], value)
        else assert.equal(found[field], value, field)
      }
      assert.deepEqual(site.requests, [])
    })
  }

  test("Sogou's forwarding page gives its target, and its page of no results none", async t => {
    assert.equal((await convert(bytesOf('sogou-link.html'))).code, 'forwarded')
    site.serve(() => bytesOf('sogou-no-results.html'))
    const { search, failures } = await library(t).scrape({ query: '茶' })
    assert.deepEqual([search.results, failures], [[], []])
  })

  test('with the filter off, no body loses a word or an image', async () => {
    const splits = ['train', 'test'].map(split =>
      brotliDecompressSync(readFileSync(join(corpus, `articles/${split}.jsonl.br`))),
    )
    const [markdown, lost] = [new MarkdownIt({ html: true }), []]
    const letters = text => text.normalize('NFKC').replace(/\P{L}/gu, '')
    for (const { id, html } of splits.flatMap(rows => String(rows).trim().split('\n')).map(row => JSON.parse(row))) {
      const { body = '' } = await convert(Buffer.from(post({ body: html })), { filterAds: false, minBodyChars: 0 })
      const written = letters([...shown(parseFragment(markdown.render(body)))].map(({ text }) => text).join(''))
      for (const { text, image } of shown(parseFragment(html))) {
        const picture = /qpic\.cn\/(?:[^/]+\/)?(\w{30,})/.exec(image ?? '')?.[1]
        const lines = (text ?? '').split(/(?:ounter\(line)+|https?:\S+|\n/).map(letters)
        if (picture ? !body.includes(picture) : lines.some(line => !written.includes(line)))
          lost.push([id, image ?? text.slice(0, 60)])
      }
    }
    assert.equal(lost.join('\n'), '')
  })
})
