// The packed tarball outside the checkout: under npm, and in a real dsh with a scripted model. Needs dsh and pnpm on PATH.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { promisify } from 'node:util'
import { gunzipSync } from 'node:zlib'
import { ROOT, UNPACED, UNPACED_FLAGS } from '../support/doors.mjs'
import { album, ALBUM, imageLink, png, post, PROSE, range, shortLink } from '../support/pages.mjs'
import { articlesIn, readArticle, scratch } from '../support/scratch.mjs'
import { standIn } from '../support/stand-in.mjs'
import { scriptedModel } from './model.mjs'

function run(command, args, cwd, env) {
  const running = promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env }, timeout: 240_000 })
  running.child.stdin.end()
  return running
}

const site = await standIn()
const packed = scratch()
await run('npm', ['pack', '--ignore-scripts', '--pack-destination', packed], ROOT)
const tarball = join(packed, readdirSync(packed)[0])
const corpus = process.env.WECHAT_CORPUS
const page = corpus
  ? gunzipSync(readFileSync(join(corpus, 'wechat/article-17.html.gz')))
  : post({ body: `<p>${PROSE}</p><img data-src="${imageLink('a')}">` })
const answer = ({ url }) =>
  ({ 'mmbiz.qpic.cn': png(url.pathname), 'example.com': `<title>页</title><p>${PROSE}</p>` })[url.host] ?? page

const release = (await run('dsh', ['--version'], ROOT, { DSH_HOME: scratch() })).stdout.trim()
// That release's wheel lacks a package that its own profile names.
const MENDING = release.startsWith('0.1.5') ? [{ id: 'session-title-llm', disabled: true }] : []

/** One turn. `script` is the model's calls, one a step, or a function of the results so far. `rows` is the user's patch. */
async function turn(rows, script, serving = answer) {
  const model = await scriptedModel(Array.isArray(script) ? results => script[results.length] : script)
  // Not in the temporary folder, which the sandbox always lets a process write.
  const [home, workspace, address] = [scratch(), scratch(homedir()), model.address]
  const env = {
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'none',
    DEEPSEEK_BASE_URL: address,
    DEEPSEEK_SEARCH_BASE_URL: address,
  }
  await run('dsh', ['plugin', '--profile', 'headless', 'add', tarball], workspace, env)
  writeFileSync(join(home, 'profiles/headless/cordis.patch.yml'), JSON.stringify([...rows, ...MENDING]))
  site.serve(serving)
  await run('dsh', ['--profile', 'headless', 'Save the article.'], workspace, { ...env, ...site.env, HOME: scratch() })
  const last = model.steps.at(-1)
  return { workspace, ...last, notices: last.notices.slice(model.steps[0].notices.length) }
}

const SCRAPE = ['wechat_scrape', { url: shortLink(1) }]
const row = config => ({ id: 'wechat-scrape', name: 'dsh-ab-wechat-scrape', config: { ...UNPACED, ...config } })

test('a bare add saves an article into the workspace, and finds it again', async () => {
  const { workspace, prompt, tools, results } = await turn([], [SCRAPE, ['wechat_library', { words: '的' }]])
  const [name] = articlesIn(join(workspace, 'wechat-articles'))
  for (const result of [results[0], results[1]])
    assert.ok(result.includes(join(workspace, 'wechat-articles', name)), result)
  assert.deepEqual([prompt.includes('Use wechat_scrape'), tools.includes('read_url')], [true, false])
})

test("the user's own row takes over, saves images under workspace-write, and has the web row beside it", async () => {
  const rows = [
    {
      insert: [
        row({ outputDir: '文章 库', saveImages: true, rendererDriver: 'playwright' }),
        { id: 'web-tools', name: 'dsh-ab-wechat-scrape/web', config: { tools: ['read_url'] } },
      ],
    },
  ]
  const { workspace, results } = await turn(rows, [SCRAPE, ['read_url', { url: 'https://example.com/' }]])
  const folder = join(workspace, '文章 库')
  const links = [...readArticle(join(folder, articlesIn(folder)[0])).body.matchAll(/!\[.*?\]\((.*?)\)/g)].map(
    match => match[1],
  )
  assert.ok(links.length > 0 && links.every(link => existsSync(join(folder, link))), results[0].slice(0, 800))
  assert.ok(results[1].includes(PROSE))
})

test('a folder outside the workspace is refused before any request', async () => {
  const outputDir = scratch(homedir())
  const { workspace, results } = await turn([{ insert: [row({ outputDir, saveImages: true })] }], [SCRAPE])
  assert.ok(results[0].startsWith('Error') && results[0].includes(workspace), results[0])
  assert.deepEqual([site.requests, readdirSync(outputDir)], [[], []])
})

test('an album of 100 is saved to its end, with its images, by following next, and the host never objects', async () => {
  const special = Object.fromEntries(
    range(100).map(mid => [mid, post({ mid, body: `<p>${PROSE}</p><img data-src="${imageLink(mid)}">` })]),
  )
  const whole = album(range(100), { special })
  const follow = results => {
    const next = /next: "(.*?)"/.exec(results.at(-1))?.[1]
    return (next || results.length === 0) && ['wechat_scrape', { url: ALBUM, brief: true, next }]
  }
  const serving = request => (request.url.host === 'mmbiz.qpic.cn' ? png(request.url.pathname) : whole(request))
  const { workspace, results, notices } = await turn([{ insert: [row({ saveImages: true })] }], follow, serving)
  const folder = join(workspace, 'wechat-articles')
  assert.deepEqual(
    [results.length, articlesIn(folder).length, readdirSync(join(folder, 'images')).length],
    [10, 100, 100],
    results[0],
  )
  assert.deepEqual(notices, [])
})

test("a user's row that fails at load is reported by its field, and nothing is served in its place", async () => {
  for (const [config, field] of [
    [{ maxArticles: 0 }, /maxArticles/],
    [{ proxy: 'ftp://x' }, /proxy must look/],
  ]) {
    // Up to 0.1.5 the host itself does not start.
    const { results, stderr } = await turn([{ insert: [row({ outputDir: 'mine', ...config })] }], [SCRAPE]).catch(
      error => error,
    )
    assert.match(results?.[0] ?? stderr, field)
    assert.deepEqual(site.requests, [])
  }
})

test("the peer range admits this host's tools under npm's rules", async () => {
  // Not every release is on npm, and its name and version are all that npm goes by.
  const [project, tools] = [scratch(), scratch()]
  writeFileSync(join(tools, 'package.json'), JSON.stringify({ name: '@deepseek-ai/dsh-tools', version: release }))
  writeFileSync(join(project, 'package.json'), '{}')
  await run('npm', ['install', '--ignore-scripts', tools, tarball], project)
  assert.ok((await run('npm', ['ls', '@deepseek-ai/dsh-tools'], project)).stdout.includes(`${release} deduped`))
})

test('installed by npm, the command runs the main job and the library loads, with no dsh', async () => {
  const project = scratch()
  writeFileSync(join(project, 'package.json'), '{}')
  await run('npm', ['install', tarball], project)
  site.serve(answer)
  await run(join(project, 'node_modules/.bin/wechat-scrape'), [shortLink(1), ...UNPACED_FLAGS], project, {
    ...site.env,
    HOME: scratch(),
  })
  const { stdout } = await run(
    process.execPath,
    [
      '-e',
      "import('dsh-ab-wechat-scrape/core').then(core => core.convert('')).then(result => console.log(result.code))",
    ],
    project,
  )
  assert.deepEqual(
    [
      articlesIn(join(project, 'wechat-articles')).length,
      stdout,
      existsSync(join(project, 'node_modules/@deepseek-ai/dsh-tools')),
    ],
    [1, 'unrecognised\n', false],
  )
})
