/** The words for each web tool's result, which the core has already cut to size. */
import type * as Types from '../generated/types.js'

export type WebToolName = Types.WebSettings['tools'][number]
/** What every result has. */
export type WebValue = Pick<Types.Links, 'url' | 'truncated' | 'caution'> &
  Partial<Pick<Types.Links, 'finalUrl' | 'status'>>

type Line = string | false | undefined

const joined = (...parts: (string | number | undefined | false)[]): string =>
  parts.filter(part => part || part === 0).join(' — ')
const labelled = (label: string, text: string | undefined): Line => Boolean(text) && `${label}: ${text}`
const numbered = <T>(items: T[], show: (item: T) => string): string[] =>
  items.map((item, index) => `${index + 1}. ${show(item)}`)
const group = (label: string, entries: Record<string, string>[]): string[] =>
  entries.length > 0
    ? [`${label} (${entries.length}):`, ...entries.map(entry => `  ${joined(...Object.values(entry))}`)]
    : []
const cut = ({ truncated }: WebValue): string => (truncated ? ' (truncated)' : '')

const leftOut = ({ charsLeftOut }: { charsLeftOut: number }): Line =>
  charsLeftOut > 0 && `${charsLeftOut} more chars are left out as not main content; whole gives them`

const readUrl = (value: Types.Reading): Line[] => [
  labelled('title', joined(value.title, value.siteName)),
  `chars ${value.offset}-${value.offset + value.charsReturned} of ${value.charsTotal}${value.nextOffset ? `; continue with offset ${value.nextOffset}` : ''}`,
  leftOut(value),
  value.notice,
  '',
  value.text,
  ...group('links', value.links ?? []),
]

const feed = (value: Types.FeedEntries): Line[] => [
  `feed: ${value.feedTitle}`,
  `${value.entryCount} of ${value.totalEntries} entries from ${value.finalUrl}${cut(value)}`,
  ...numbered(value.entries, ({ title, url, published, author, summary, content }) =>
    [joined(title, url), joined(published, author), content ?? summary].filter(Boolean).join('\n   '),
  ),
]

const headers = (value: Types.HttpHeaders): Line[] => [
  `HTTP ${value.status} ${value.statusText} — ${value.method} ${value.url}`,
  ...numbered(value.redirects, ({ status, url, location }) => `${status} ${url} → ${location}`),
  value.redirects.length > 0 && `final URL: ${value.finalUrl}`,
  ...Object.entries(value.headers).map(([name, text]) => `  ${name}: ${text}`),
]

const row = (cells: string[]): string => cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')
const tables = (value: Types.Tables): Line[] => [
  `${value.tables.length} of ${value.totalTables} table(s) on ${value.finalUrl}${cut(value)}`,
  ...value.tables.flatMap(({ index, caption, cols, totalRows, nextOffset, header, rows }) => [
    joined(
      `table ${index} (${cols} columns, ${rows.length} of ${totalRows} rows)`,
      caption,
      nextOffset !== undefined && `continue with offset ${nextOffset}`,
    ),
    header.length > 0 && `[header] ${row(header)}`,
    ...rows.map(row),
  ]),
]

const META_TEXTS = ['title', 'description', 'canonical', 'lang', 'charset', 'robots', 'author'] as const
const META_GROUPS = ['openGraph', 'twitter', 'alternates', 'feeds', 'icons'] as const
const meta = (value: Types.Metadata): Line[] => [
  `HTTP ${value.status} — metadata of ${value.finalUrl}${cut(value)}`,
  ...META_TEXTS.map(name => labelled(name, value[name])),
  ...META_GROUPS.flatMap(name => group(name, value[name])),
  value.jsonLdCount > 0 && `json-ld: ${value.jsonLdCount} block(s), ${value.jsonLdInvalid} invalid`,
  ...numbered(value.jsonLd, ({ types, error }) => (error ? `invalid: ${error}` : types.join(', '))),
]

const sitemaps = (value: Types.Sitemaps): Line[] => [
  value.robotsUrl !== '' && `${value.robotsUrl}: ${value.robotsStatus ? `HTTP ${value.robotsStatus}` : 'missing'}`,
  ...value.sitemaps.map(({ url, kind, entryCount, error }) =>
    joined(`sitemap ${url}`, error || `${kind}, ${entryCount} entries`),
  ),
  `${value.urlCount} of ${value.discovered} discovered URL(s)${cut(value)}:`,
  ...numbered(value.urls, ({ url, lastmod, changefreq, priority }) => joined(url, lastmod, changefreq, priority)),
]

const LINES: Record<WebToolName, (value: never) => Line[]> = {
  read_url: readUrl,
  web_links: (value: Types.Links) => [
    `${value.count} of ${value.total} links on ${value.finalUrl}${cut(value)}`,
    ...numbered(value.links, ({ text, url }) => joined(text, url)),
  ],
  web_feed: feed,
  web_headers: headers,
  web_table: tables,
  web_meta: meta,
  web_sitemap: sitemaps,
  web_focus: (value: Types.Focused) => [
    labelled('title', value.title),
    value.notice,
    leftOut(value),
    labelled('whole text saved to', value.rawPath),
    '',
    value.content,
  ],
}

export const webLines = (name: WebToolName, value: WebValue): string[] =>
  LINES[name](value as never).filter(line => typeof line === 'string')
