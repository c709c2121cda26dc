// Depth and growth for each parser that gets outside input, ours or a library's. The tests check the outcome at one size,
// and `npm run bench -- growth` compares the times at two.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliCompressSync } from 'node:zlib'
import { convert, extract, focus } from 'dsh-ab-wechat-scrape/core'
import * as web from 'dsh-ab-wechat-scrape/web'
import { host, library } from './doors.mjs'
import { imageLink, longLink, midOf, olderPost, png, post, PROSE, range } from './pages.mjs'
import { scratch } from './scratch.mjs'
import { useStandIn } from './stand-in.mjs'

let site, dsh
const nested = (open, close, depth) => open.repeat(depth) + close.repeat(depth)
const article = markup => convert(olderPost(markup))
const rss = inside =>
  `<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><item><title>甲</title>${inside}</item></channel></rss>`

async function served(tool, body, headers = {}) {
  site.serve(() => ({
    headers: { 'content-type': tool === 'web_feed' || tool === 'web_sitemap' ? 'text/xml' : 'text/html', ...headers },
    body,
  }))
  const { isError } = await dsh.call(tool, { url: 'https://example.com/a.xml', refresh: true })
  return isError ? { code: 'error' } : {}
}

async function scraped(args, answer, settings = {}) {
  site.serve(answer)
  const { failures } = await library(null, settings).scrape(args)
  return failures[0] ?? {}
}

function withFile(text) {
  const outputDir = scratch()
  writeFileSync(join(outputDir, '笔记.md'), text)
  return scraped({ url: longLink(1) }, () => post(), { outputDir })
}

function withState(name, text) {
  const outputDir = scratch()
  mkdirSync(join(outputDir, '.wechat-scrape'))
  writeFileSync(join(outputDir, '.wechat-scrape', name), text)
  return scraped({ url: longLink(1) }, () => post(), { outputDir })
}

const verification = (target, depth) =>
  range(depth).reduce(inner => `https://mp.weixin.qq.com./mp/wappoc_appmsgcaptcha?target_url=${inner}`, target)

/** Each has the code that it ends with, or `read`, and a function of the scale. */
export const TRIALS = {
  'markup: prose in nested monospace': [
    'read',
    n => article(`${'<div style="font-family:Menlo">'.repeat(90 * n)}${PROSE.repeat(3000 * n)}`),
  ],
  'markup: lines of code': ['read', n => article('<p style="font-family:Menlo">a = 1</p>'.repeat(3000 * n))],
  'markup: typed markers': ['read', n => article(`<ol>${'<li>1. 温杯'.repeat(3000 * n)}</ol>`)],
  'saved page: embedded pictures': [
    'read',
    n =>
      article(
        range(1000 * n)
          .map(at => `<img src="data:image/png;base64,${png(at).toString('base64')}">`)
          .join(''),
      ),
  ],
  'extract: headings, figures and hidden blocks': [
    'read',
    n =>
      extract(
        `<h2>茶</h2><figure><img src="//a.b/c"><figcaption>图</figcaption></figure><div hidden>${PROSE}</div><p>${PROSE}</p>`.repeat(
          1500 * n,
        ),
      ),
  ],
  'feed: nested media:content': [
    'read',
    n => served('web_feed', rss(nested('<media:content>', '</media:content>', 10_000 * n))),
  ],
  'feed: nested media:group': [
    'read',
    n => served('web_feed', rss(nested('<media:group>', '</media:group>', 10_000 * n))),
  ],
  'feed: nested XHTML': [
    'read',
    n => served('web_feed', rss(`<content type="xhtml">${nested('<b>', '</b>', 10_000 * n)}</content>`)),
  ],
  'feed: unclosed CDATA': ['read', n => served('web_feed', rss('<![CDATA[&'.repeat(40_000 * n)))],
  'feed: nested names': [
    'read',
    n => served('web_feed', rss(`<author>${nested('<name>x', '</name>', 10_000 * n)}</author>`)),
  ],
  'feed: many attributes': [
    'read',
    n =>
      served(
        'web_feed',
        rss(
          `<link ${range(20_000 * n)
            .map(number => `a${number}="1"`)
            .join(' ')}/>`,
        ),
      ),
  ],
  'feed: entities of entities': [
    'read',
    n =>
      served(
        'web_feed',
        `<!DOCTYPE rss [<!ENTITY a "&a;&a;">]>${rss(`<description>${'&a;'.repeat(30_000 * n)}</description>`)}`,
      ),
  ],
  'JSON feed: nested lists': ['error', n => served('web_feed', `{"items": ${nested('[', ']', 100_000 * n)}}`)],
  'sitemap: nested elements': [
    'read',
    n => served('web_sitemap', `<urlset>${nested('<url>', '</url>', 30_000 * n)}</urlset>`),
  ],
  'JSON-LD: nested objects': [
    'read',
    n => served('web_meta', `<script type="application/ld+json">${nested('{"a":', '}', 50_000 * n)}</script>`),
  ],
  'brotli: a bomb': [
    'read',
    n =>
      served('web_meta', brotliCompressSync(Buffer.alloc(n << 23, ' '), { params: { 1: 1 } }), {
        'content-encoding': 'br',
      }),
  ],
  'web page: nested wrappers': [
    'read',
    n => extract(`<div><p>${PROSE}</p>`.repeat(900) + `<p>${PROSE}</p>`.repeat(2000 * n)),
  ],
  'web page: a paragraph of entities': ['read', n => extract(`<p>${'&amp;&lt;&'.repeat(40_000 * n)}`)],
  'web page: nested tables': ['error', n => served('web_table', '<table><tr><td>'.repeat(10_000 * n))],
  'HTML: a paragraph of entities': ['read', n => article(`<p>${'&amp;&lt;&#20013;&nbsp;&notit;&'.repeat(15_000 * n)}`)],
  'HTML: one long entity name': ['read', n => article(`<p>&${'a'.repeat(400_000 * n)}`)],
  'HTML: unclosed comments in a script': [
    'read',
    n => article(`<p>${PROSE}</p><script>${'<!--<script>'.repeat(30_000 * n)}--></script>`),
  ],
  'HTML: nested formula groups': [
    'too_large',
    n => article(`<svg><g>${'<g data-mml-node="mrow">'.repeat(10_000 * n)}`),
  ],
  'HTML: secrets without end': ['read', n => article(`<p>${PROSE}${'&amp;pass_ticket=a?key'.repeat(20_000 * n)}`)],
  'script data: nested lists': [
    'incomplete',
    n => convert(`<h1 id=activity-name>题</h1><script>window.cgiDataNew = {a: ${'['.repeat(100_000 * n)}`),
  ],
  'link: nested target_url': ['bad_link', n => scraped({ url: verification(longLink(1), 2000 * n) }, () => post())],
  'link: one long line': ['bad_link', n => scraped({ url: 'mp.weixin.qq.com'.repeat(20_000 * n) }, () => post())],
  'pattern: nested groups': ['bad_argument', n => convert(post(), { promoPatterns: [nested('(', ')', 10_000 * n)] })],
  'cookie: many pairs': [
    'read',
    n =>
      scraped({ url: longLink(1) }, () => ({
        headers: { 'set-cookie': range(5 * n).map(number => `a${number}=${'b'.repeat(99)}`) },
        body: post(),
      })),
  ],
  'YAML: nested lists': [
    'read',
    n => withFile(`---\nid: ${nested('[', ']', 3000 * n)}\ntitle: ${'- '.repeat(1000 * n)}\n---\n`),
  ],
  'YAML: aliases of aliases': [
    'read',
    n =>
      withFile(
        `---\n${range(200 * n)
          .map(number => `title: &a${number} [*a${number - 1}, *a${number - 1}]\n`)
          .join('')}---\n`,
      ),
  ],
  'index: nested lists': ['read', n => withState('index.json', `{"other": ${nested('[', ']', 100_000 * n)}}`)],
  'focus: unclosed links': ['read', n => focus('![[a](('.repeat(40_000 * n), '茶')],
  'many articles of one title': [
    'read',
    async n => {
      const outputDir = scratch()
      for (const first of range(n))
        await scraped(
          { urls: range(200, first * 200).map(mid => longLink(mid)) },
          ({ url }) => post({ mid: midOf(url), title: '早报' }),
          { outputDir, maxArticles: 200 },
        )
      return {}
    },
  ],
  'many images in one article': [
    'read',
    n => {
      const body = range(500 * n)
        .map(name => `<p>${PROSE}<img data-src="${imageLink(name)}"></p>`)
        .join('')
      return scraped({ url: longLink(1) }, ({ url }) => (url.pathname === '/s' ? post({ body }) : png(url.pathname)), {
        saveImages: true,
      })
    },
  ],
}

/** Yields each trial's name, outcome and milliseconds. */
export async function* runTrials(scale) {
  site ??= await useStandIn()
  dsh ??= await host(null)
  if (!dsh.ctx.tools.get('web_feed')) await dsh.ctx.plugin(web, { maxBytes: 32_000_000 })
  for (const [name, [, trial]] of Object.entries(TRIALS)) {
    const start = performance.now()
    const result = await trial(scale).catch(error => error)
    yield [name, result.code ?? (result instanceof Error ? result.message : 'read'), performance.now() - start]
  }
}
