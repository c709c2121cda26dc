// Generated from the Rust structs by `npm run generate`. Change those, not this.

/** What a call has done. */
export type ScrapeValue = {
  /** With `focus`, the best match first. */
  articles: Array<SavedArticle>
  lists: Array<ListReport>
  /** What was found and not fetched. */
  listed?: Array<ListedArticle>
  search?: Search
  failures: Array<Failure>
  /** Of this call, whether or not the result has room to name each. */
  counts: Counts
  /** Found but not yet fetched. */
  pending: number
  /** Pass it to go on with what is pending. */
  next?: string
  /** How long to wait before that. */
  waitSeconds?: number
  /** Why the call ended before its ceiling, and what to do. */
  advice?: string
  /** Further files that the call wrote, where the result has room for no more than their names. */
  moreFiles?: MoreFiles
  /** How many entries are left out to fit `maxResultBytes`. */
  omitted?: number
  /** Reminds a model that page text is untrusted. */
  caution?: string
}

export type Progress = {
  type: "article"
  status: Status
  file: string
} | {
  type: "next"
  number: number
  total: number
  title?: string
} | {
  type: "failure"
} & Failure | {
  type: "list"
  title?: string
  found: number
  total?: number
} | {
  type: "wait"
  seconds: number
}

export type Converted = {
  kind: "article"
} & ArticleContent | {
  kind: "list"
  title?: string
  total?: number
  links: Array<string>
} | {
  kind: "failure"
} & Cause

export type Extracted = {
  title: string
  text: string
  siteName?: string
  author?: string
  lang?: string
  charset: string
  /** How many characters of the page's text were left out; `whole` gives them too. */
  charsLeftOut: number
  needsBrowser: boolean
}

export type Digest = {
  content: string
  /** Sentences in `content`. */
  kept: number
  total: number
  /** Nothing matched, so `content` is an outline. */
  fallback: boolean
  /** From 0 to 1: how much of the query the best passage holds. It compares across texts. */
  relevance: number
}

/** What a call has done. */
export type Updated = {
  /** The lists that had something new. */
  news: Array<News>
  /** With `focus`, the best match first. */
  articles: Array<SavedArticle>
  lists: Array<ListReport>
  /** What was found and not fetched. */
  listed?: Array<ListedArticle>
  search?: Search
  failures: Array<Failure>
  /** Of this call, whether or not the result has room to name each. */
  counts: Counts
  /** Found but not yet fetched. */
  pending: number
  /** Pass it to go on with what is pending. */
  next?: string
  /** How long to wait before that. */
  waitSeconds?: number
  /** Why the call ended before its ceiling, and what to do. */
  advice?: string
  /** Further files that the call wrote, where the result has room for no more than their names. */
  moreFiles?: MoreFiles
  /** How many entries are left out to fit `maxResultBytes`. */
  omitted?: number
  /** Reminds a model that page text is untrusted. */
  caution?: string
}

export type Rebuilt = {
  /** How many articles were looked at. */
  total: number
  /** Those of which there is something to tell. */
  articles: Array<RebuiltArticle>
  failures: Array<FileFailure>
  advice?: string
}

/** The way in by which a call came. A few defaults follow from it, and whether a result must fit a model's context. */
export type Door = "dsh" | "mcp" | "commandLine" | "library"

/** As JavaScript sees it: the host, and a worker thread, may have variables of their own. */
export type Environment = {
  httpProxy: string
  httpsProxy: string
  allProxy: string
  noProxy: string
  extraCaCerts: string
}

/** What a call has done. */
export type ShownValue = {
  /** With `focus`, the best match first. */
  articles: Array<ShownArticle>
  lists: Array<ListReport>
  /** What was found and not fetched. */
  listed?: Array<ListedArticle>
  search?: Search
  failures: Array<Failure>
  /** Of this call, whether or not the result has room to name each. */
  counts: Counts
  /** Found but not yet fetched. */
  pending: number
  /** Pass it to go on with what is pending. */
  next?: string
  /** How long to wait before that. */
  waitSeconds?: number
  /** Why the call ended before its ceiling, and what to do. */
  advice?: string
  /** Further files that the call wrote, where the result has room for no more than their names. */
  moreFiles?: MoreFiles
  /** How many entries are left out to fit `maxResultBytes`. */
  omitted?: number
  /** Reminds a model that page text is untrusted. */
  caution?: string
}

export type Found = {
  /** How many articles match. */
  total: number
  /** The best match first; without words, the newest. */
  articles: Array<Hit>
  /** With `file`: the length of its whole text. */
  chars?: number
  /** Pass it as `offset` for what follows. */
  nextOffset?: number
  advice?: string
  /** With `export`. */
  exported?: Exported
  /** Reminds a model that page text is untrusted. */
  caution?: string
}

export type Reading = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  title: string
  siteName?: string
  lang?: string
  charset: string
  mode: Format
  charsTotal: number
  charsReturned: number
  /** Of the page's text, as not being its main content. */
  charsLeftOut: number
  offset: number
  nextOffset?: number
  notice?: string
  text: string
  links?: Array<TitledLink>
}

export type Links = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  title: string
  count: number
  total: number
  links: Array<PageLink>
}

export type FeedEntries = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  feedTitle: string
  entryCount: number
  totalEntries: number
  entries: Array<FeedEntry>
}

export type HttpHeaders = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  statusText: string
  method: Method
  headers: Record<string, string>
  redirects: Array<Redirect>
}

export type Tables = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  tableCount: number
  totalTables: number
  tables: Array<PageTable>
}

export type Metadata = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  title: string
  description: string
  canonical: string
  lang: string
  charset: string
  robots: string
  author: string
  openGraph: Array<MetaTag>
  twitter: Array<MetaTag>
  alternates: Array<Alternate>
  feeds: Array<FeedLink>
  icons: Array<Icon>
  jsonLd: Array<JsonLd>
  jsonLdCount: number
  jsonLdInvalid: number
}

export type Sitemaps = {
  url: string
  /** Empty if a sitemap was named. */
  robotsUrl: string
  /** 0 if there is none. */
  robotsStatus: number
  sitemapCount: number
  discovered: number
  urlCount: number
  truncated: boolean
  caution?: string
  sitemaps: Array<SitemapReport>
  urls: Array<SitemapLocation>
}

export type Focused = {
  url: string
  finalUrl: string
  status: number
  /** The page was over `maxBytes`, or has more than the result holds. */
  truncated: boolean
  /** Reminds a model that page text is untrusted. */
  caution?: string
  title: string
  notice: string
  content: string
  kept: number
  total: number
  charsLeftOut: number
  fallback: boolean
  fromCache: boolean
  rawPath?: string
}

/** A file, with all that a user must know about it. */
export type SavedArticle = {
  url: string
  resolvedUrl?: string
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
  albumUrl?: string
  chars: number
  excerpt: string
  clipped: boolean
  /** With `focus`: how well its best passage matches, from 0 to 1. */
  relevance?: number
  images: Array<string>
  rendered: boolean
  removedBlocks: number
  file: string
  status: Status
  paidPreview: boolean
  temporaryLink?: boolean
  /** A copy that the user had edited or protected, and that was left beside `file`. */
  keptFile?: string
  /** How many images are not stored, having failed, being pending or being absent from a saved page. */
  imagesMissing?: number
  /** The first of those that failed. */
  imageFailures?: Array<Failure>
  /** With `saveMedia`: how many recordings and videos are not stored, having failed or being pending. */
  mediaMissing?: number
  mediaFailures?: Array<Failure>
}

export type PostType = "article" | "repost" | "picture" | "text" | "video" | "audio"

export type Status = "saved" | "existing" | "updated"

export type Failure = {
  url: string
  /** Where a list or a search has told it. */
  title?: string
  publishTime?: string
  code: FailureCode
  message: string
}

/** What went wrong; docs/failures.md has the remedies. */
export type FailureCode = "bad_argument" | "bad_link" | "bad_file" | "blocked" | "missing_chksm" | "deleted" | "violation" | "account_closed" | "migrated" | "migrating" | "forwarded" | "unavailable" | "private" | "expired" | "system_error" | "client_only" | "empty" | "incomplete" | "needs_browser" | "browser_failed" | "unrecognised" | "list_incomplete" | "search_blocked" | "address_refused" | "rate_limited" | "http_error" | "network" | "timeout" | "too_many_redirects" | "too_large" | "unsupported_type" | "write_failed" | "internal"

export type ListReport = {
  url: string
  title?: string
  /** The size that an album states for itself. */
  total?: number
  /** How many links have been read so far, by earlier calls too. */
  found: number
  /** Those that this call read. */
  links: Array<string>
  /** An album's contents page. */
  file?: string
}

export type ListedArticle = {
  title?: string
  publishTime?: string
  /** A model is given it only where there is no title. */
  url?: string
  /** With `preview`: whether the folder has it. */
  saved?: boolean
}

export type Search = {
  query: string
  results: Array<SearchResult>
}

export type SearchResult = {
  title: string
  account?: string
  snippet?: string
  publishTime?: string
  /** Only the older layout tells; absent means unknown. */
  verified?: boolean
  url: string
  /** With `preview`: whether the folder has the article. */
  saved?: boolean
}

export type Counts = {
  saved: number
  updated: number
  existing: number
  failed: number
}

export type MoreFiles = {
  folder: string
  names: Array<string>
}

export type AlbumRef = {
  title: string
  url: string
  total?: number
}

export type Removal = {
  rule: RemovalRule
  text: string
  /** The addresses of the images and links that went with it. */
  urls?: Array<string>
}

export type RemovalRule = "advert" | "pattern" | "prompt" | "own-card" | "related-links" | "qr-code" | "repeated" | "footer" | "decoration"

export type ArticleContent = {
  title: string
  account?: string
  author?: string
  /** ISO 8601 at +08:00. */
  publishTime?: string
  /** The page's own link. */
  url?: string
  cover?: string
  id?: string
  type: PostType
  digest?: string
  /** Where "read the original" leads, or the article that was reposted. */
  sourceUrl?: string
  album?: AlbumRef
  paidPreview: boolean
  body: string
  images: Array<string>
  removed: Array<Removal>
  /** How many pictures a saved page has no copy of, nor an address for. Each is marked in the body. */
  imagesMissing?: number
}

export type Cause = {
  code: FailureCode
  message: string
}

export type News = {
  url: string
  title?: string
  /** Oldest first. */
  articles: Array<NewArticle>
}

export type NewArticle = {
  title: string
  publishTime?: string
  file: string
}

export type RebuiltArticle = {
  title: string
  file: string
  movedFrom?: string
  /** What the file holds has changed. */
  updated: boolean
  /** Why it was not converted again. */
  kept?: Kept
  /** It is not where the layout would put it, and stays: the user has placed it, or has made it depend on its place. */
  leftInPlace?: boolean
  /** With `preview`: what the filter takes out. */
  removed?: Array<Removal>
  /** With `preview`: the first of the lines that the body would gain. */
  gains?: Array<string>
  /** With `preview`: the first of the lines that it would lose. */
  losses?: Array<string>
}

export type Kept = "edited" | "protected" | "no_source"

export type FileFailure = {
  file: string
  code: FailureCode
  message: string
}

/** An article as a model is shown it: its file, and the rest if there is room. */
export type ShownArticle = {
  url?: string
  resolvedUrl?: string
  title?: string
  account?: string
  author?: string
  /** ISO 8601 at +08:00. */
  publishTime?: string
  cover?: string
  id?: string
  type?: PostType
  digest?: string
  sourceUrl?: string
  albumUrl?: string
  chars?: number
  excerpt?: string
  clipped?: boolean
  /** With `focus`: how well its best passage matches, from 0 to 1. */
  relevance?: number
  images?: Array<string>
  rendered?: boolean
  removedBlocks?: number
  file: string
  status: Status
  paidPreview: boolean
  temporaryLink?: boolean
  /** A copy that the user had edited or protected, and that was left beside `file`. */
  keptFile?: string
  /** How many images are not stored, having failed, being pending or being absent from a saved page. */
  imagesMissing?: number
  /** The first of those that failed. */
  imageFailures?: Array<Failure>
  /** With `saveMedia`: how many recordings and videos are not stored, having failed or being pending. */
  mediaMissing?: number
  mediaFailures?: Array<Failure>
}

export type Hit = {
  title: string
  account?: string
  publishTime?: string
  file: string
  /** The matching sentences; with `file`, the text from `offset` on. */
  excerpt: string
}

export type Exported = {
  file: string
  /** How many articles it has. */
  total: number
  /** How many images it lacks. Each is named where it would stand. */
  imagesMissing: number
  /** What could not be shown as it is, and where. */
  notes: Array<string>
}

export type Format = "markdown" | "text"

export type TitledLink = {
  title: string
  url: string
}

export type PageLink = {
  text: string
  url: string
}

export type FeedEntry = {
  title: string
  url: string
  /** As the feed wrote it: many give no time zone, and we do not guess one. */
  published?: string
  author?: string
  summary?: string
  content?: string
}

export type Method = "HEAD" | "GET"

export type Redirect = {
  url: string
  status: number
  location: string
}

export type PageTable = {
  index: number
  caption: string
  cols: number
  /** Empty unless the page marks a header. */
  header: Array<string>
  rows: Array<Array<string>>
  totalRows: number
  /** Pass it as `offset` for the rows that follow. */
  nextOffset?: number
}

export type MetaTag = {
  name: string
  content: string
}

export type Alternate = {
  hreflang: string
  url: string
}

export type FeedLink = {
  type: string
  title: string
  url: string
}

export type Icon = {
  rel: string
  sizes: string
  type: string
  url: string
}

export type JsonLd = {
  index: number
  valid: boolean
  types: Array<string>
  json?: string
  error?: string
}

export type SitemapReport = {
  url: string
  kind: SitemapKind
  status: number
  entryCount: number
  error: string
}

export type SitemapKind = "index" | "urlset" | "error"

export type SitemapLocation = {
  url: string
  lastmod?: string
  changefreq?: string
  priority?: number
}

export type ScrapeArguments = {
  /** Link to an article, an album, a page that lists articles, or a search result */
  url?: string
  /** Several such links */
  urls?: Array<string>
  /** Paths of saved pages, or of folders of them */
  pages?: Array<string>
  /** Keywords to search for through Sogou, instead of a link */
  query?: string
  /** The last result's next, to go on with what is pending */
  next?: string
  /** Only save; report counts, failures and new paths */
  brief?: boolean
  /** Only list titles and dates, and which are saved */
  preview?: boolean
  /** Only list items and search results whose title has one of these words */
  match?: string
  /** Only list items from this Beijing day on: 2024-03-05, 2024-03 or 2024 */
  since?: string
  /** Only list items up to and including this day */
  until?: string
  /** Keywords; excerpts then hold only the matching sentences of each article */
  focus?: string
  /** Treat each link as a list, and save the articles it links to */
  list?: boolean
  /** Body format */
  format?: "markdown" | "text"
  /** List image links in the result; on unless focus is given */
  includeImages?: boolean
  /** Fetch again even if already saved */
  refresh?: boolean
}

export type FindArguments = {
  /** Words that must all occur, separated by spaces */
  words?: string
  /** Only accounts whose name has this in it */
  account?: string
  /** Only this album, by its title or link */
  album?: string
  /** Only articles from this Beijing day on: 2024-03-05, 2024-03 or 2024 */
  since?: string
  /** Only articles up to and including this day */
  until?: string
  /** Most articles to list */
  limit?: number
  /** Articles to skip; with file, characters */
  offset?: number
  /** Path of a saved article to read, instead of searching */
  file?: string
}

export type ExportArguments = {
  /** The file to make: .epub, .html, .docx, .pdf or .csv */
  to?: string
  /** Words that must all occur, separated by spaces */
  words?: string
  /** Only accounts whose name has this in it */
  account?: string
  /** Only this album, by its title or link */
  album?: string
  /** Only articles from this Beijing day on: 2024-03-05, 2024-03 or 2024 */
  since?: string
  /** Only articles up to and including this day */
  until?: string
  /** Only these saved files */
  files?: Array<string>
  /** Title of the book; else that of its album, its account or its one article */
  title?: string
  /** Replace the file if it exists */
  overwrite?: boolean
}

export type UpdateArguments = {
  /** Also fetch again each saved article that has no kept source */
  refresh?: boolean
  /** Body format */
  format?: "markdown" | "text"
}

export type RebuildArguments = {
  /** Only these saved files */
  files?: Array<string>
  /** Only show what would change, and what the filter takes out */
  preview?: boolean
}

export type ConvertOptions = {
  /** Where the page came from */
  url?: string
  /** Body format */
  format?: "markdown" | "text"
  /** Remove promotion from the body */
  filterAds?: boolean
  /** Longest block that may be removed for its words */
  promoMaxChars?: number
  /** Further promotion rules, as JavaScript regular expressions */
  promoPatterns?: Array<string>
  /** Shortest text that is saved, where there is no image or media */
  minBodyChars?: number
}

export type ExtractOptions = {
  /** Where the page came from */
  url?: string
  /** Its Content-Type header */
  contentType?: string
  /** markdown keeps headings, links, code and tables */
  mode?: "markdown" | "text"
  /** The whole page, with its navigation and all else */
  whole?: boolean
}

export type FocusOptions = {
  /** Most characters to keep; without it, 4,000 to 12,000 by the length of the query */
  maxChars?: number
}

export type ScrapeSettings = {
  /** Folder for the files */
  outputDir: string
  /** Store images beside the articles */
  saveImages: boolean
  /** Store audio and WeChat's own video too, up to 2 GB each */
  saveMedia: boolean
  /** Path of a file, from {title} {date} {year} {month} {account} {album} and /; the folder remembers it */
  fileName?: string
  /** End each file with a list of its images; the folder remembers it */
  imageList?: boolean
  /** Longest file name, in characters; 200 bytes at most in any case */
  fileNameMaxChars: number
  /** Most articles that one call fetches */
  maxArticles: number
  /** Most pages of one list; 0 reads an album to its end and follows no "next page" link */
  maxListPages: number
  /** Most results of a search */
  searchMaxResults: number
  /** How many of the top results are saved */
  searchScrapeTop: number
  /** Remove promotion from the body */
  filterAds: boolean
  /** Longest block that may be removed for its words */
  promoMaxChars: number
  /** Further promotion rules, as JavaScript regular expressions */
  promoPatterns: Array<string>
  /** Shortest text that is saved, where there is no image or media */
  minBodyChars: number
  /** Longest excerpt in a result; the file is always whole */
  maxChars: number
  /** Most image links in a result, per article */
  maxImages: number
  /** Least time between two requests to WeChat */
  minIntervalMs: number
  /** Most random time added to each pause */
  minIntervalJitterMs: number
  /** Pause after a refusal */
  blockCooldownMs: number
  /** Time limit of one request, its body included */
  timeoutMs: number
  /** Retries after a rate limit, a server error or a broken connection */
  maxRetries: number
  /** First wait before a retry; it doubles each time */
  backoffBaseMs: number
  /** Longest wait that a server's Retry-After may impose */
  maxRetryAfterMs: number
  /** Referer of page requests; empty sends none */
  referer: string
  /** Cookie header, sent to mp.weixin.qq.com only */
  cookie: string
  /** Name of the dsh credential or environment variable that holds the cookie */
  cookieCredential: string
  /** Send back the cookies that WeChat sets */
  cookieJar: boolean
  /** When a browser is used */
  renderer: "auto" | "always" | "off"
  /** Preferred browser: chrome, msedge or chromium; empty takes the first found */
  browserChannel: string
  /** Path of the browser's program */
  browserPath: string
  /** Longest wait for a body to fill in the browser */
  renderWaitMs: number
  /** User agent of every request */
  userAgent: string
  /** http, https or socks5 proxy; empty follows HTTPS_PROXY and its kin, "direct" uses none */
  proxy: string
  /** Loopback or private hosts, addresses or ranges that may be fetched */
  allowHosts: Array<string>
  /** Log each request, wait and classification to standard error */
  verbose: boolean
  /** Largest result that a model is shown, in bytes */
  maxResultBytes: number
  /** Time after which a call returns what it has; 0 is no limit */
  maxCallMs: number
}

export type WebSettings = {
  /** The tools to offer */
  tools: Array<"read_url" | "web_links" | "web_feed" | "web_headers" | "web_table" | "web_meta" | "web_sitemap" | "web_focus">
  /** Time limit of one request, its body included */
  timeoutMs: number
  /** A longer body is cut off and flagged */
  maxBytes: number
  /** Default of read_url's maxChars */
  maxChars: number
  /** Most redirects followed */
  maxRedirects: number
  /** How long a page is remembered; a failure for 30 seconds at most */
  cacheTtlSeconds: number
  /** Folder for web_focus's save */
  outputDir: string
  /** Hosts that bypass the proxy; empty follows NO_PROXY */
  noProxy: string
  /** User agent of every request */
  userAgent: string
  /** http, https or socks5 proxy; empty follows HTTPS_PROXY and its kin, "direct" uses none */
  proxy: string
  /** Loopback or private hosts, addresses or ranges that may be fetched */
  allowHosts: Array<string>
  /** Log each request, wait and classification to standard error */
  verbose: boolean
  /** Largest result that a model is shown, in bytes */
  maxResultBytes: number
  /** Time after which a call returns what it has; 0 is no limit */
  maxCallMs: number
}
