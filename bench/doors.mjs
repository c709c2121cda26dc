// Each feature through each interface, at the usual size and at ten times that. Medians, in milliseconds.
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { extract, focus } from '../lib/core.js'
import * as web from '../lib/web-plugin.js'
import { BIN, cli, library, mounted, UNPACED_FLAGS } from '../tests/support/doors.mjs'
import { album, ALBUM, png, range, shortLink, sogouResults } from '../tests/support/pages.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { useStandIn } from '../tests/support/stand-in.mjs'
import { body, feed, fullPage, gzipped, median, sitemap, webPage } from './shared.mjs'

const cwd = scratch()
const site = await useStandIn()
const LIMITS = { maxArticles: 200, searchMaxResults: 100 }
const flags = [...UNPACED_FLAGS, '--no-save-images', '--max-articles', '200', '--search-max-results', '100']
const dsh = await mounted(null, LIMITS)
await dsh.ctx.plugin(web, {})
const core = library(null, LIMITS)
const mcp = new Client({ name: 'bench', version: '1' })
await mcp.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'mcp', '--web', '--output-dir', scratch(), ...flags],
    env: process.env,
  }),
)

function asFlags(args) {
  return Object.entries(args).flatMap(([name, value]) => (value === true ? [`--${name}`] : [`--${name}`, value]))
}

async function row(label, name, args, inCore) {
  const doors = [
    async () => (await dsh.call(name, args)).isError,
    async () => (await cli([...(name === 'wechat_scrape' ? flags : [name]), ...asFlags(args)], { cwd })).status,
    inCore && (async () => void (await inCore())),
    async () => (await mcp.callTool({ name, arguments: args })).isError,
  ]
  const cells = []
  for (const door of doors)
    cells.push(door ? (await median(5, async () => (await door()) && Promise.reject(new Error(label)))).toFixed(0) : '')
  console.log(`| ${label} | ${cells.join(' | ')} |`)
}

console.log('| | dsh | command line | core | MCP |\n| --- | --: | --: | --: | --: |')
for (const scale of [1, 10]) {
  const scrape = (label, args) => row(`${label} x${scale}`, 'wechat_scrape', args, () => core.scrape(args))
  const article = gzipped(fullPage(scale, body(scale)))
  site.serve(({ url }) => (url.host === 'mmbiz.qpic.cn' ? png(url.pathname) : article))
  await scrape('article', { url: shortLink(scale), refresh: true })
  await scrape('saved article, with focus', { url: shortLink(scale), focus: '一丁' })
  site.serve(album(range(20 * scale, 1000)))
  await scrape('album of 20', { url: ALBUM, refresh: true })
  site.serve(({ url }) =>
    sogouResults(range(10, url.searchParams.get('page') * 10), url.searchParams.get('page') < scale),
  )
  await scrape('search, 10 results', { query: '茶' })

  const page = Buffer.from(webPage(scale))
  const xml = { '/feed': feed(scale), '/sitemap.xml': sitemap(scale) }
  site.serve(({ url }) =>
    xml[url.pathname] ? { headers: { 'content-type': 'text/xml' }, body: xml[url.pathname] } : page,
  )
  const read = (name, args = {}, inCore) =>
    row(
      `${name} x${scale}`,
      name,
      { url: 'https://example.com/', ...(name !== 'web_headers' && { refresh: true }), ...args },
      inCore,
    )
  await read('read_url', {}, () => extract(page))
  await read('web_focus', { focus: '一丁' }, async () => focus((await extract(page)).text, '一丁'))
  for (const name of ['web_links', 'web_table', 'web_meta', 'web_headers']) await read(name)
  await read('web_feed', { url: 'https://example.com/feed' })
  await read('web_sitemap', { url: 'https://example.com/sitemap.xml' })
}
await mcp.close()
