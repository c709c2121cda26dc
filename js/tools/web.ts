/** The general web tools. */
import { ARGUMENTS, OUTPUTS } from '../generated/tables.js'
import type { WebService } from '../services.js'
import { parametersOf } from '../table.js'
import { type Tool, withoutQuery } from './definition.js'
import { webLines, type WebToolName, type WebValue } from './web-text.js'

export const WEB_DESCRIPTIONS: Record<WebToolName, string> = {
  read_url:
    'Read the main content of a web page, without navigation or adverts. A long page is cut at a paragraph; continue with offset.',
  web_links: 'List the links of a web page with their text, absolute and each once.',
  web_feed: 'List the entries of an RSS, Atom or JSON feed.',
  web_headers:
    'Show the HTTP status, headers and redirect chain of a link without reading its body. Any status is a result.',
  web_table: 'Give the tables of a web page as rows of cells, with spans expanded.',
  web_meta:
    'Give what a web page says about itself: title, canonical link, language, Open Graph, Twitter, hreflang, feeds, icons, JSON-LD.',
  web_sitemap: "List a site's pages from its sitemaps, given any of its pages, its robots.txt or a sitemap.",
  web_focus: 'Read only the sentences of a web page that match focus, in page order. Far shorter than the page.',
}

export const WEB_TOOL_NAMES = Object.keys(WEB_DESCRIPTIONS) as WebToolName[]

export function webTool(name: WebToolName, service: WebService): Tool<WebValue> {
  return {
    name,
    description: WEB_DESCRIPTIONS[name],
    parameters: parametersOf(ARGUMENTS[name]),
    output: OUTPUTS[name],
    isReadOnly: name !== 'web_focus',
    isConcurrencySafe: true,
    run: (args, options) => service.call<WebValue>(name, args, options),
    render: value => `${[value.caution, ...webLines(name, value)].join('\n')}\n`,
    callTitle: args => `${name} ${withoutQuery(args['url'])}`,
    resultCard: value => ({
      card: 'web',
      kind: 'fetch',
      url: value.finalUrl ?? value.url,
      statusCode: value.status ?? 200,
      truncated: value.truncated,
    }),
  }
}
