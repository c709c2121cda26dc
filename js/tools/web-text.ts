/** The text of each web tool's result. What a reader needs in order to go on comes first, because the end may be cut. */
import type { WebToolName } from '../settings.js'

export interface WebValue {
  url: string
  finalUrl?: string
  status?: number
  truncated?: boolean
}

type Line = string | false | undefined
type Entry = Record<string, string | number | undefined>
type Of<Fields> = WebValue & Fields

const joined = (...parts: (string | number | undefined | false)[]): string =>
  parts.filter(part => part || part === 0).join(' — ')
const labelled = (label: string, text: string | undefined): Line => Boolean(text) && `${label}: ${text}`
const numbered = <T>(items: T[], show: (item: T) => string): string[] =>
  items.map((item, index) => `${index + 1}. ${show(item)}`)
const group = (label: string, entries: Entry[]): string[] =>
  entries.length > 0
    ? [`${label} (${entries.length}):`, ...entries.map(entry => `  ${joined(...Object.values(entry))}`)]
    : []
const cut = ({ truncated }: WebValue): string => (truncated ? ' (truncated)' : '')

type Reading = Of<{
  title: string
  siteName?: string
  notice?: string
  text: string
  offset: number
  charsReturned: number
  charsTotal: number
  nextOffset?: number
  links?: Entry[]
}>
const readUrl = (value: Reading): Line[] => [
  labelled('title', joined(value.title, value.siteName)),
  `chars ${value.offset}-${value.offset + value.charsReturned} of ${value.charsTotal}${value.nextOffset ? `; continue with offset ${value.nextOffset}` : ''}`,
  value.notice,
  '',
  value.text.trimEnd(),
  ...group('links', value.links ?? []),
]

type Feed = Of<{ feedTitle: string; entryCount: number; totalEntries: number; entries: Entry[] }>
const feed = (value: Feed): Line[] => [
  `feed: ${value.feedTitle}`,
  `${value.entryCount} of ${value.totalEntries} entries from ${value.finalUrl}${cut(value)}`,
  ...numbered(value.entries, ({ title, url, published, author, summary, content }) =>
    [joined(title, url), joined(published, author), content ?? summary].filter(Boolean).join('\n   '),
  ),
]

type Headers = Of<{ statusText: string; method: string; headers: Record<string, string>; redirects: Entry[] }>
const headers = (value: Headers): Line[] => [
  `HTTP ${value.status} ${value.statusText} — ${value.method} ${value.url}`,
  ...numbered(value.redirects, ({ status, url, location }) => `${status} ${url} → ${location}`),
  value.redirects.length > 0 && `final URL: ${value.finalUrl}`,
  ...Object.entries(value.headers).map(([name, text]) => `  ${name}: ${text}`),
]

type Tables = Of<{
  totalTables: number
  tables: { index: number; caption: string; cols: number; totalRows: number; header: string[]; rows: string[][] }[]
}>
const row = (cells: string[]): string => cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')
const tables = (value: Tables): Line[] => [
  `${value.tables.length} of ${value.totalTables} table(s) on ${value.finalUrl}${cut(value)}`,
  ...value.tables.flatMap(({ index, caption, cols, totalRows, header, rows }) => [
    joined(`table ${index} (${cols} columns, ${rows.length} of ${totalRows} rows)`, caption),
    header.length > 0 && `[header] ${row(header)}`,
    ...rows.map(row),
  ]),
]

const META_TEXTS = ['title', 'description', 'canonical', 'lang', 'charset', 'robots', 'author'] as const
const META_GROUPS = ['openGraph', 'twitter', 'alternates', 'feeds', 'icons'] as const
type Meta = Of<
  Record<(typeof META_TEXTS)[number], string> &
    Record<(typeof META_GROUPS)[number], Entry[]> & {
      jsonLdCount: number
      jsonLdInvalid: number
      jsonLd: { types: string[]; error?: string }[]
    }
>
const meta = (value: Meta): Line[] => [
  `HTTP ${value.status} — metadata of ${value.finalUrl}${cut(value)}`,
  ...META_TEXTS.map(name => labelled(name, value[name])),
  ...META_GROUPS.flatMap(name => group(name, value[name])),
  value.jsonLdCount > 0 && `json-ld: ${value.jsonLdCount} block(s), ${value.jsonLdInvalid} invalid`,
  ...numbered(value.jsonLd, ({ types, error }) => (error ? `invalid: ${error}` : types.join(', '))),
]

type Sitemaps = Of<{
  robotsUrl: string
  robotsStatus: number
  discovered: number
  urlCount: number
  sitemaps: Entry[]
  urls: Entry[]
}>
const sitemaps = (value: Sitemaps): Line[] => [
  value.robotsUrl !== '' && `${value.robotsUrl}: ${value.robotsStatus ? `HTTP ${value.robotsStatus}` : 'missing'}`,
  ...value.sitemaps.map(({ url, kind, entryCount, error }) =>
    joined(`sitemap ${url}`, error || `${kind}, ${entryCount} entries`),
  ),
  `${value.urlCount} of ${value.discovered} discovered URL(s)${cut(value)}:`,
  ...numbered(value.urls, ({ url, lastmod, changefreq, priority }) => joined(url, lastmod, changefreq, priority)),
]

export const WEB_LINES: Record<WebToolName, (value: never) => Line[]> = {
  read_url: readUrl,
  web_links: (value: Of<{ count: number; total: number; links: Entry[] }>) => [
    `${value.count} of ${value.total} links on ${value.finalUrl}${cut(value)}`,
    ...numbered(value.links, ({ text, url }) => joined(text, url)),
  ],
  web_feed: feed,
  web_headers: headers,
  web_table: tables,
  web_meta: meta,
  web_sitemap: sitemaps,
  web_focus: (value: Of<{ title: string; notice: string; content: string; rawPath?: string }>) => [
    labelled('title', value.title),
    value.notice,
    labelled('whole text saved to', value.rawPath),
    '',
    value.content,
  ],
}
