// A case is `cases/<name>.html`, an article's body, and `<name>.md` or `<name>.txt`, what it must become.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'node:test'
import { convert } from 'dsh-ab-wechat-scrape/core'
import { olderPost, post, shortLink } from './support/pages.mjs'

const folder = new URL('cases/', import.meta.url)
const read = name => readFileSync(new URL(name, folder), 'utf8')
const files = readdirSync(folder)

for (const name of files.filter(file => file.endsWith('.html')).map(file => file.slice(0, -5))) {
  test(name, async () => {
    const expected = Object.entries({ markdown: `${name}.md`, text: `${name}.txt` }).filter(([, file]) =>
      files.includes(file),
    )
    assert.ok(expected.length > 0, `${name}.md is missing`)
    const body = read(`${name}.html`)
    // Both ways to the body must end in the same text.
    for (const page of [post({ body }), olderPost(body)]) {
      for (const [format, file] of expected) {
        const result = await convert(page, { url: shortLink(1), format, filterAds: name.startsWith('promo-') })
        assert.equal(`${result.body}\n`, read(file))
      }
    }
  })
}
