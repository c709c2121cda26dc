// What an agent meets: how long the official MCP client waits at our default pace, and what its context is charged.
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { SCRAPE_PROMPT } from '../lib/tools/scrape.js'
import * as web from '../lib/web-plugin.js'
import { BIN, mounted } from '../tests/support/doors.mjs'
import { album, ALBUM, longLink, post, PROSE, range, VERIFICATION } from '../tests/support/pages.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { standIn, useStandIn } from '../tests/support/stand-in.mjs'
import { body } from './shared.mjs'

async function overMcp(label, answer, calls) {
  const [site, client] = [await standIn(), new Client({ name: 'bench', version: '1' })]
  site.serve(answer)
  const env = { ...process.env, ...site.env, HOME: scratch() }
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', '--output-dir', scratch()], env }),
  )
  const start = performance.now()
  const call = async args => {
    const { content } = await client.callTool({ name: 'wechat_scrape', arguments: args })
    console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(1)} s; ${content[0].text.split('\n')[0]}`)
  }
  await Promise.all(calls.map(call))
  await client.close()
}

await Promise.all([
  overMcp('a refusal in mid-album', album(range(10), { special: { 5: VERIFICATION } }), [{ url: ALBUM }]),
  overMcp(
    'three calls at once',
    album([]),
    [1, 11, 21].map(first => ({ urls: range(10, first).map(mid => longLink(mid)) })),
  ),
  overMcp('since, on an album of 800', album(range(800), { timeOf: mid => 1_600_000_000 + mid * 86_400 }), [
    { url: ALBUM, since: '2022-11' },
  ]),
])

const site = await useStandIn()
const special = Object.fromEntries(range(105).map(mid => [mid, post({ mid, title: `${mid} ${PROSE}`, body: body() })]))
for (const brief of [true, false]) {
  site.serve(album(range(105), { special }))
  const { tool } = await mounted(null)
  const results = [await tool({ url: ALBUM, brief })]
  while (results.at(-1).value.next) results.push(await tool({ next: results.at(-1).value.next }))
  const kilobytes = (Buffer.byteLength(results.map(({ text }) => text).join('')) / 1000).toFixed(1)
  console.log(`an album of 105${brief ? ' with brief' : ''}: ${results.length} calls, ${kilobytes} KB of text`)
}

const { ctx } = await mounted(null)
await ctx.plugin(web, {})
console.log(`the prompt section: ${SCRAPE_PROMPT.length} characters`)
for (const schema of (await ctx.systemPrompt.assemble({})).tools)
  console.log(`${schema.name}: ${JSON.stringify(schema).length} characters`)
