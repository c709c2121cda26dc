// Holds the docs to the code wherever they could drift apart.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Config } from 'dsh-ab-wechat-scrape'
import { convert } from 'dsh-ab-wechat-scrape/core'
import { Config as WebConfig } from 'dsh-ab-wechat-scrape/web'
import { ARGUMENTS } from '../lib/generated/tables.js'
import { ROOT } from './support/doors.mjs'

const read = path => readFileSync(join(ROOT, path), 'utf8')
const rowsOf = text => text.split('\n').filter(line => line.startsWith('| `'))

function settingRow([name, { meta }]) {
  const shown = JSON.stringify(meta.default)
  const value =
    { userAgent: 'desktop Chrome', tools: 'all', fileName: '`{title}`', imageList: '`true`' }[name] ??
    (shown === '""' || shown === '[]' ? 'empty' : `\`${meta.default}\``)
  const range = meta.min === undefined ? '' : `${meta.min}–${meta.max === 1e9 ? '' : meta.max}`
  return `| \`${name}\` | ${value} | ${range} | ${meta.description} |`
}

test('the settings page has a true row for each field of both schemas', () => {
  assert.deepEqual(
    rowsOf(read('docs/settings.md')),
    [Config, WebConfig].flatMap(schema => Object.entries(schema.dict).map(settingRow)),
  )
})

test('the failures page lists every code', () => {
  const variants = /enum Code \{(.*?)\}/s.exec(read('src/failure.rs'))[1].match(/\w+/g)
  const listed = rowsOf(read('docs/failures.md')).map(row => row.split('`')[1])
  assert.deepEqual(listed.sort(), variants.map(name => name.replace(/\B[A-Z]/g, '_$&').toLowerCase()).sort())
})

test('the tools page names every tool and argument', () => {
  const names = Object.entries(ARGUMENTS).flatMap(([tool, table]) => [tool, ...Object.keys(table)])
  assert.deepEqual(
    names.filter(name => !read('docs/tools.md').includes(`\`${name}\``)),
    [],
  )
})

test('the architecture page lists every folder, and imports point down its list', () => {
  const layers = rowsOf(read('docs/architecture.md')).flatMap(row => row.split('|')[1].match(/(?<=`src\/)\w+/g) ?? [])
  const files = readdirSync(join(ROOT, 'src'), { recursive: true }).filter(path => /[\\/].*\.rs$/.test(path))
  for (const path of files) {
    const own = layers.indexOf(path.split(/[\\/]/)[0])
    const imported = [...read(`src/${path}`).matchAll(/crate::(?:\{([\w, ]+)\}|(\w+))/g)].flatMap(
      ([, many, one]) => many?.split(', ') ?? one,
    )
    assert.deepEqual([own >= 0, imported.filter(name => layers.slice(0, own).includes(name))], [true, []], path)
  }
})

test('both READMEs show what the sample page really becomes', async () => {
  const { body } = await convert(read('examples/sample.html'))
  for (const readme of ['README.md', 'README.zh.md']) assert.ok(read(readme).includes(body), readme)
})
