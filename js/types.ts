/** The arguments and values of the public API. An absent fact is left out. */

export type Format = 'markdown' | 'text'
export type PostType = 'article' | 'repost' | 'picture' | 'text' | 'video' | 'audio'

export interface ScrapeArguments {
  url?: string
  urls?: string[]
  /** Paths of pages saved from a browser. */
  pages?: string[]
  query?: string
  list?: boolean
  format?: Format
  includeImages?: boolean
  refresh?: boolean
  since?: string
  until?: string
  focus?: string
}

export interface Failure {
  url: string
  code: string
  message: string
}

interface Facts {
  title: string
  account?: string
  author?: string
  /** ISO 8601 at +08:00. */
  publishTime?: string
  cover?: string
  id?: string
  type?: PostType
  digest?: string
  sourceUrl?: string
  paidPreview: boolean
  images: string[]
}

export interface SavedArticle extends Facts {
  url: string
  resolvedUrl?: string
  albumUrl?: string
  chars: number
  excerpt: string
  clipped: boolean
  /** With `focus`: how well its best passage matches, from 0 to 1. */
  relevance?: number
  /** Images that keep their remote link. */
  imageFailures?: Failure[]
  rendered: boolean
  removedBlocks: number
  temporaryLink?: boolean
  file: string
  status: 'saved' | 'existing' | 'updated'
  /** A copy that the user had edited, and that was left beside `file`. */
  keptFile?: string
}

export interface SearchResult {
  title: string
  account?: string
  snippet?: string
  publishTime?: string
  verified?: boolean
  url: string
}

export interface ScrapeValue {
  articles: SavedArticle[]
  /** `file` is an album's contents page. */
  lists: { url: string; title?: string; total?: number; links: string[]; file?: string }[]
  search?: { query: string; results: SearchResult[] }
  failures: Failure[]
  /** Found but not yet fetched; the same call again continues with them. */
  pending: number
  advice?: string
}

export type Progress =
  | { type: 'article'; status: SavedArticle['status']; file: string }
  | ({ type: 'failure' } & Failure)
  | { type: 'list'; title?: string; found: number; total?: number }
  | { type: 'wait'; seconds: number }

export interface ConvertedArticle extends Facts {
  kind: 'article'
  url?: string
  album?: { title: string; url: string; total?: number }
  body: string
  removed: { rule: string; text: string; urls?: string[] }[]
}

export type Converted =
  | ConvertedArticle
  | { kind: 'list'; title?: string; total?: number; links: string[] }
  | { kind: 'failure'; code: string; message: string }

export interface Extracted {
  title: string
  text: string
  siteName?: string
  author?: string
  lang?: string
  charset: string
  needsBrowser: boolean
}

export interface Digest {
  content: string
  kept: number
  total: number
  /** Nothing matched, so `content` is an outline. */
  fallback: boolean
  relevance: number
}
