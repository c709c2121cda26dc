import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { BIN, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import { album, ALBUM, imageLink, png, post, PROSE, range, shortLink, VERIFICATION } from './support/pages.mjs'
import { articlesIn, scratch, until } from './support/scratch.mjs'
import { useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()

async function connect(t, ...flags) {
  const folder = scratch()
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, 'mcp', '--output-dir', folder, ...UNPACED_FLAGS, ...flags],
      env: { ...process.env, HOME: scratch() },
    }),
  )
  t.after(() => client.close())
  return { client, folder, names: (await client.listTools()).tools.map(tool => tool.name) }
}

test('the main job runs over MCP, with progress and a structured result', async t => {
  site.serve(album(range(3)))
  const { client, folder, names } = await connect(t)
  const progress = []
  const result = await client.callTool(
    { name: 'wechat_scrape', arguments: { url: ALBUM } },
    { onprogress: event => progress.push(event.message) },
  )
  assert.deepEqual(
    [names, statuses(result.structuredContent), articlesIn(folder).length],
    [['wechat_scrape', 'wechat_library'], ['saved', 'saved', 'saved'], 3],
  )
  assert.ok(result.content[0].text.includes(PROSE))
  assert.equal(progress[0], 'listed 3 of 3 in 山野合集')
  const found = await client.callTool({ name: 'wechat_library', arguments: { words: '茶园', limit: 2 } })
  assert.deepEqual([found.structuredContent.total, found.structuredContent.articles[0].excerpt], [3, PROSE])
  assert.match(found.content[0].text, /^3 saved article\(s\), 2 shown. For more, call again with offset: 2/)
})

test('images are stored by default, and a refusal is answered with the wait, which is longer than a client gives', async t => {
  const answer = album(range(4), {
    special: { 1: post({ mid: 1, body: `<img data-src="${imageLink('a')}">` }), 2: VERIFICATION },
  })
  site.serve(request => (request.url.host === 'mmbiz.qpic.cn' ? png('a') : answer(request)))
  const { client, folder } = await connect(t, '--block-cooldown-ms', '60000')
  const { content, structuredContent } = await client.callTool({ name: 'wechat_scrape', arguments: { url: ALBUM } })
  assert.deepEqual([structuredContent.pending, readdirSync(join(folder, 'images')).length], [2, 1])
  assert.match(content[0].text, /cool-down.* wait \d+ s, then call again with next/)
})

test('a wrong call is a tool error, and a cancel closes the request', async t => {
  let isClosed = false
  site.serve(() => response => response.on('close', () => (isClosed = true)))
  const { client } = await connect(t, '--timeout-ms', '3600000')
  assert.equal((await client.callTool({ name: 'wechat_scrape', arguments: {} })).isError, true)
  const controller = new AbortController()
  const call = client.callTool(
    { name: 'wechat_scrape', arguments: { url: shortLink(1) } },
    { signal: controller.signal },
  )
  await until(() => site.requests.length === 1)
  controller.abort()
  await assert.rejects(call)
  await until(() => isClosed)
})

test('the web tools are served on request', async t => {
  site.serve(() => `<title>页</title><p>${PROSE}</p>`)
  assert.equal((await connect(t, '--web')).names.length, 10)
  const { client, names } = await connect(t, '--tools', 'read_url,web_meta')
  assert.deepEqual(names, ['wechat_scrape', 'wechat_library', 'read_url', 'web_meta'])
  assert.equal(
    (await client.callTool({ name: 'read_url', arguments: { url: 'https://example.com/' } })).structuredContent.text,
    PROSE,
  )
})
