/** The general web tools. */
import type { WebReader } from '../services.js'
import type { WebSettings, WebToolName } from '../settings.js'
import { fitLines } from './budget.js'
import {
  all,
  type Arguments,
  arrayOf,
  boolean,
  integer,
  object,
  required,
  type Schema,
  string,
  type Tool,
  UNTRUSTED,
} from './definition.js'
import { clipQuery } from './scrape.js'
import { WEB_LINES, type WebValue } from './web-text.js'

interface Parameter {
  schema: Schema
  /** The value to use, given what was passed. */
  settle: (given: unknown, settings: WebSettings) => unknown
}

/** dsh's schemas have no bounds, so a number outside them is brought within. */
function count(fallback: number | 'maxChars' | undefined, min: number, max: number, about: string): Parameter {
  const range = max === Infinity ? '' : `, ${min}-${max}`
  return {
    schema: {
      type: 'number',
      description: `${about}${range}${typeof fallback === 'number' ? `; default ${fallback}` : ''}.`,
    },
    settle(given, settings) {
      if (typeof given === 'number') return Math.min(Math.max(Math.trunc(given), min), max, 2 ** 31)
      return fallback === 'maxChars' ? settings.maxChars : fallback
    },
  }
}

const flag = (fallback: boolean, about: string): Parameter => ({
  schema: { ...boolean, description: `${about}; default ${fallback}.` },
  settle: given => given ?? fallback,
})
const choice = (choices: string[], about: string): Parameter => ({
  schema: { ...string, enum: choices, description: `${about}; default ${choices[0]}.` },
  settle: given => given ?? choices[0],
})
const text = (about: string): Parameter => ({
  schema: required({ ...string, description: about }),
  settle: given => given ?? '',
})

const url = text('Full http or https link.')
const refresh = flag(false, 'Pass the cache')
const records = arrayOf(object({}))

interface Spec {
  description: string
  parameters: Record<string, Parameter>
  fields: Record<string, Schema>
}

export const WEB_SPECS: Record<WebToolName, Spec> = {
  read_url: {
    description:
      'Read the main content of a web page, without navigation or adverts. A long page is cut at a paragraph; continue with offset.',
    parameters: {
      url,
      maxChars: count('maxChars', 500, 200_000, 'Most characters to return'),
      offset: count(0, 0, Infinity, 'Character to continue from'),
      mode: choice(['text', 'markdown'], 'markdown keeps headings, links, code and tables'),
      includeLinks: flag(false, 'Also list up to 20 links'),
      refresh,
    },
    fields: {
      ...all(string, 'title siteName lang charset mode notice text'),
      ...all(integer, 'charsTotal charsReturned offset nextOffset'),
      links: records,
    },
  },
  web_links: {
    description: 'List the links of a web page with their text, absolute and each once.',
    parameters: { url, limit: count(50, 1, 200, 'Most links'), refresh },
    fields: { title: string, ...all(integer, 'count total'), links: records },
  },
  web_feed: {
    description: 'List the entries of an RSS, Atom or JSON feed.',
    parameters: {
      url,
      maxItems: count(10, 1, 50, 'Most entries'),
      includeContent: flag(false, 'Give full content, not only summaries'),
      refresh,
    },
    fields: { feedTitle: string, ...all(integer, 'entryCount totalEntries'), entries: records },
  },
  web_headers: {
    description:
      'Show the HTTP status, headers and redirect chain of a link without reading its body. Any status is a result.',
    parameters: {
      url,
      method: choice(['HEAD', 'GET'], 'HEAD falls back to GET'),
      followRedirects: flag(true, 'Follow redirects'),
    },
    fields: { ...all(string, 'statusText method'), headers: object({}), redirects: records },
  },
  web_table: {
    description: 'Give the tables of a web page as rows of cells, with spans expanded.',
    parameters: {
      url,
      table: count(undefined, 1, Infinity, 'Only the table at this position, from 1'),
      maxTables: count(5, 1, 20, 'Most tables'),
      maxRows: count(50, 1, 200, 'Most rows of each'),
      refresh,
    },
    fields: { ...all(integer, 'tableCount totalTables'), tables: records },
  },
  web_meta: {
    description:
      'Give what a web page says about itself: title, canonical link, language, Open Graph, Twitter, hreflang, feeds, icons, JSON-LD.',
    parameters: { url, maxJsonLd: count(10, 1, 20, 'Most JSON-LD blocks'), refresh },
    fields: {
      ...all(string, 'title description canonical lang charset robots author'),
      ...all(records, 'openGraph twitter alternates feeds icons jsonLd'),
      ...all(integer, 'jsonLdCount jsonLdInvalid'),
    },
  },
  web_sitemap: {
    description: "List a site's pages from its sitemaps, given any of its pages, its robots.txt or a sitemap.",
    parameters: {
      url,
      maxUrls: count(100, 1, 1000, 'Most pages'),
      maxSitemaps: count(5, 1, 20, 'Most sitemaps to fetch'),
      refresh,
    },
    fields: {
      robotsUrl: string,
      ...all(integer, 'robotsStatus sitemapCount discovered urlCount'),
      ...all(records, 'sitemaps urls'),
    },
  },
  web_focus: {
    description: 'Read only the sentences of a web page that match focus, in page order. Far shorter than the page.',
    parameters: {
      url,
      focus: text('Words that the answer would contain, in the language of the page.'),
      full: flag(false, 'Give the whole text instead'),
      save: flag(false, 'Also save the whole text to a file'),
      refresh,
    },
    fields: {
      ...all(string, 'title notice content rawPath'),
      ...all(integer, 'kept total'),
      ...all(boolean, 'fallback fromCache'),
    },
  },
}

function mapParameters<T>(name: WebToolName, read: (parameter: Parameter, key: string) => T): Record<string, T> {
  return Object.fromEntries(
    Object.entries(WEB_SPECS[name].parameters).map(([key, parameter]) => [key, read(parameter, key)]),
  )
}

export const webParameters = (name: WebToolName): Record<string, Schema> =>
  mapParameters(name, parameter => parameter.schema)

export function webTool(name: WebToolName, reader: WebReader, settings: WebSettings): Tool<WebValue> {
  const { description, fields } = WEB_SPECS[name]
  const settled = (args: Arguments): Arguments =>
    mapParameters(name, (parameter, key) => parameter.settle(args[key], settings))
  return {
    name,
    description,
    parameters: webParameters(name),
    output: object({ url: required(string), finalUrl: string, status: integer, truncated: boolean, ...fields }),
    isReadOnly: name !== 'web_focus',
    isConcurrencySafe: true,
    run: (args, options) => reader.call<WebValue>({ ...settled(args), tool: name }, options),
    render: value =>
      fitLines([UNTRUSTED, ...webLines(name, value)], settings.maxResultBytes, ' Ask for less at a time.'),
    callTitle: args => `${name} ${clipQuery(String(args['url']))}`,
    resultCard: value => ({
      card: 'web',
      kind: 'fetch',
      url: value.finalUrl ?? value.url,
      statusCode: value.status ?? 200,
      truncated: value.truncated ?? false,
    }),
  }
}

export const webLines = (name: WebToolName, value: WebValue): string[] =>
  WEB_LINES[name](value as never).flatMap(line => (typeof line === 'string' ? line.split('\n') : []))
