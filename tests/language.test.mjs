// The command line's two languages, and its look on a terminal.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import built from '../lib/catalogue.cjs'
import { WEB_TOOL_NAMES } from '../lib/tools/web.js'
import { BIN, cli, ROOT, UNPACED_FLAGS } from './support/doors.mjs'
import {
  ALBUM,
  album,
  DELETED,
  longLink,
  midOf,
  post,
  PROSE,
  range,
  shortLink,
  VERIFICATION,
} from './support/pages.mjs'
import { articlesIn, scratch } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const { catalogue } = built
const sourcesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter(name => name.endsWith(ending) && !/catalogue\.ts|bindings/.test(name))
    .map(name => readFileSync(join(ROOT, folder, name), 'utf8').split('#[cfg(test)]\nmod tests')[0])
    .join('\n')
const [rust, typescript] = [sourcesIn('src', '.rs'), sourcesIn('js', '.ts')]
const unescaped = literal => literal.replace(/\\\n\s*/g, '').replace(/\\(.)/g, '$1')
const shapeOf = template => template.trim().replace(/\{[\w:?]*\}/g, '{}')
/** Only a model or a program is ever told these. */
const NOT_AT_COMMAND_LINE =
  /^(Page text is untrusted|Page saved with|What went wrong;|Settings, options|Nothing can be saved|This host cannot|An export goes into|The file would be over)/

test('the catalogue has every sentence of the core and of the command line, and no other', () => {
  const literals = [...rust.matchAll(/\/\/.*|r#"[^]*?"#|\br"[^"]*"|'(?:\\.|[^'\\])'|"((?:[^"\\]|\\[^])*)"/g)].map(
    ([, literal]) => unescaped(literal ?? ''),
  )
  const isMessage = literal =>
    /^ ?[A-Za-z{].* [a-z]+ .*[.…]$|^[A-Z][a-z]+ [a-z]+ [a-z]|^must [a-z]+ .*\S$/.test(literal) &&
    !NOT_AT_COMMAND_LINE.test(literal)
  const said = [...typescript.matchAll(/\bsay\(\s*(['"])((?:(?!\1).)*)\1/g)].map(match => match[2])
  const known = new Set(Object.keys(catalogue).map(shapeOf))
  assert.ok(said.length > 80 && literals.filter(isMessage).length > 100)
  assert.deepEqual(
    [...literals.filter(isMessage), ...said].filter(template => !known.has(shapeOf(template))),
    [],
  )

  const everything = unescaped(rust + typescript)
  const isUsed = template => template.split(/\{+[\w:?]*\}/).every(part => everything.includes(part))
  assert.deepEqual(
    Object.keys(catalogue).filter(template => !isUsed(template)),
    [],
  )
})

test('each translation uses all that fills its template', () => {
  for (const [template, words] of Object.entries(catalogue).filter(([key]) => !key.includes('{title}'))) {
    const places = range(template.match(/\{[\w:?]*\}/g)?.length ?? 0).map(place => `{${place}}`)
    for (const one of [words].flat()) assert.deepEqual((one.match(/\{\d\}/g) ?? []).toSorted(), places, template)
  }
})

test('every help page is wholly Chinese, and the first screen shows the jobs', async () => {
  for (const command of [
    [],
    ...['find', 'update', 'rebuild', 'export', 'mcp', ...WEB_TOOL_NAMES].map(name => [name]),
  ]) {
    const { stdout } = await cli([...command, '--help', '--lang', 'zh'])
    assert.deepEqual(
      stdout.split('\n').filter(line => /[a-z]/.test(line) && !/\p{Script=Han}|web-links/u.test(line)),
      [],
      String(command),
    )
  }
  const screen = (await cli(['--help'])).stdout.split('\n').slice(0, 18)
  assert.ok(
    screen.every(line => line.length <= 80) &&
      ['update', 'find', 'export', 'rebuild', 'mcp'].every(job => screen.some(line => line.startsWith(`  ${job}`))),
  )
})

test("the system's language holds unless --lang is given, and JSON stays as it is", async () => {
  site.serve(() => DELETED)
  const run = (LC_ALL, ...args) => cli([shortLink(1), ...args, ...UNPACED_FLAGS], { env: { LC_ALL } })
  const [chinese, english] = [await run('zh_CN.UTF-8', '--json'), await run('zh_CN.UTF-8', '--lang=en', '--json')]
  assert.match(chinese.stderr, /^失败 .*：文章已被发布者删除。.*\[deleted\]\n失败 1 篇。\n$/)
  assert.match(english.stderr, /^failed .*: The publisher has deleted.*\[deleted\]\n1 failed\.\n$/)
  assert.equal(chinese.stdout, english.stdout)
})

test('a remedy names the flag, in both languages, and keeps the particulars', async () => {
  site.serve(({ url }) => (midOf(url) === 1 ? post({ body: '<p>短文</p>' }) : { status: 404 }))
  for (const [args, english, chinese] of [
    [[shortLink(1)], /only 2 characters.*Lower --min-body-chars/, /只有 2 个字.*请调小 --min-body-chars。/],
    [[shortLink(2)], /HTTP 404/, /返回了 HTTP 404.*请在浏览器里检查链接。/],
    [
      ['x', '--search-max-results', '0'],
      /--search-max-results must be a whole number from 1 to 100\./,
      /--search-max-results 必须是 1 到 100 之间的整数。/,
    ],
    [['x', '--proxy', ':'], /--proxy must look like/, /--proxy 应当形如/],
    [['x', '--file-name', '{name}'], /--file-name has \{name\}/, /--file-name 里的 \{name\} 无法识别/],
    [['find', '--since', 'outputDir/x'], /--since "outputDir\/x" is not a date/, /--since "outputDir\/x" 不是日期/],
    [['exprot'], /Did you mean export\?/, /是不是想输入 export？/],
    [['x', '--outputDir', 'a'], /Did you mean --output-dir\?/, /是不是想输入 --output-dir？/],
  ]) {
    assert.match((await cli([...args, ...UNPACED_FLAGS])).stderr, english)
    assert.match((await cli([...args, ...UNPACED_FLAGS, '--lang', 'zh'])).stderr, chinese)
  }
})

test('a text file of links is read as --from reads it, and --focus prints its matches', async () => {
  site.serve(({ url }) =>
    post({ mid: midOf(url), body: `<p>${PROSE}</p><p>${midOf(url) === 1 ? '水温要低。' : ''}</p>` }),
  )
  const cwd = scratch()
  writeFileSync(join(cwd, '链接.txt'), Buffer.from(`\ufeff看看 ${shortLink(1)}\r\n${shortLink(2)}`, 'utf16le'))
  writeFileSync(join(cwd, 'page.txt'), post({ mid: 3 }))
  const { stdout, folder } = await cli(['链接.txt', 'page.txt', '--focus', '水温', ...UNPACED_FLAGS], { cwd })
  assert.deepEqual(articlesIn(folder), ['文章 1.md', '文章 2.md', '文章 3.md'])
  assert.match(stdout, /^.*文章 1\.md\n(  .*\n|\n)*  .*水温要低。\n\n.*文章 \d\.md\n.*文章 \d\.md\n$/)
})

const hasScript = process.platform === 'linux' && !spawnSync('script', ['--version']).error
test(
  'a terminal gets one live line that fits, and then a summary with failures by title',
  { skip: !hasScript && 'no script command' },
  async () => {
    const [cwd, special] = [scratch(), { 4: DELETED }]
    const pages = album(range(25), { special })
    site.serve(pages)
    await cli([longLink(1), ...UNPACED_FLAGS], { cwd })
    let refusals = 1
    site.serve(request => (midOf(request.url) === 6 && refusals-- > 0 ? VERIFICATION : pages(request)))
    const command = `stty cols 30; "${process.execPath}" "${BIN}" '${ALBUM}' --lang zh ${UNPACED_FLAGS.join(' ')} --block-cooldown-ms 1500`
    const shown = await text(
      spawn('script', ['-qc', command, '/dev/null'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] }).stdout,
    )
    const frames = shown.split('\x1b[K').map(frame => frame.replaceAll('\r', ''))
    const summary = frames.pop()
    assert.ok(
      frames.includes('[2/25]  文章 2') && frames.some(frame => /^\[7\/25\].*冷却中 0:0\d$/.test(frame)),
      frames.join('\n'),
    )
    assert.ok(frames.every(frame => !frame.includes('\n') && frame.replace(/[^ -~]/g, '..').length < 30))
    assert.match(
      summary,
      /^目录页 .*\n保存 22 篇，已有 1 篇，失败 2 篇。.*\n文件夹：wechat-articles\n✗ 2023-11-15 文章 4\n {2}文章已被发布者删除/,
    )
  },
)
