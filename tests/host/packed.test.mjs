// The packed tarball outside the checkout: under npm, and in a real dsh with a scripted model. Needs dsh and pnpm on PATH.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import http from 'node:http'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { test } from 'node:test'
import { promisify } from 'node:util'
import { gunzipSync } from 'node:zlib'
import { ROOT, UNPACED, UNPACED_FLAGS } from '../support/doors.mjs'
import { imageLink, png, post, PROSE, shortLink } from '../support/pages.mjs'
import { articlesIn, readArticle, scratch } from '../support/scratch.mjs'
import { listen, standIn } from '../support/stand-in.mjs'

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

/** One turn in which the model makes `calls`, one a step. `rows` is the user's patch. */
async function turn(rows, calls) {
  const steps = []
  const model = http.createServer(async (request, response) => {
    const asked = await json(request)
    // Requests without tools, such as for the session's title, are not steps.
    const call = asked.tools?.length > 0 && calls[steps.push(asked) - 1]
    const delta = call
      ? {
          tool_calls: [
            {
              index: 0,
              id: `call${steps.length}`,
              type: 'function',
              function: { name: call[0], arguments: JSON.stringify(call[1]) },
            },
          ],
        }
      : { content: 'done' }
    const event = JSON.stringify({ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] })
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${event}\n\ndata: [DONE]\n\n`)
  })
  // Not in the temporary folder, which the sandbox always lets a process write.
  const [home, workspace, address] = [scratch(), scratch(homedir()), await listen(model)]
  const env = {
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'none',
    DEEPSEEK_BASE_URL: address,
    DEEPSEEK_SEARCH_BASE_URL: address,
  }
  await run('dsh', ['plugin', '--profile', 'headless', 'add', tarball], workspace, env)
  if (rows) writeFileSync(join(home, 'profiles/headless/cordis.patch.yml'), JSON.stringify(rows))
  site.serve(answer)
  await run('dsh', ['--profile', 'headless', 'Save the article.'], workspace, { ...env, ...site.env })
  const { messages, tools } = steps.at(-1)
  return {
    workspace,
    prompt: messages[0].content,
    tools: tools.map(tool => tool.function.name),
    results: messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
  }
}

const SCRAPE = ['wechat_scrape', { url: shortLink(1) }]
const row = config => ({ id: 'wechat-scrape', name: 'dsh-ab-wechat-scrape', config: { ...UNPACED, ...config } })

test('a bare add saves an article into the workspace, and costs one tool', async () => {
  const { workspace, prompt, tools, results } = await turn(undefined, [SCRAPE])
  const [name] = articlesIn(join(workspace, 'wechat-articles'))
  assert.ok(results[0].includes(join(workspace, 'wechat-articles', name)), results[0])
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

test('installed by npm, the command runs the main job and the library loads, with no dsh', async () => {
  const project = scratch()
  writeFileSync(join(project, 'package.json'), '{}')
  await run('npm', ['install', tarball], project)
  site.serve(answer)
  await run(join(project, 'node_modules/.bin/wechat-scrape'), [shortLink(1), ...UNPACED_FLAGS], project, site.env)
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
