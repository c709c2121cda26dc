/** Every setting's default and range. The plugins' schemas and the command line's flags follow from these tables. */
import { WechatScrapeError } from './error.js'

export interface Field<T = unknown> {
  readonly default: T
  readonly about: string
  readonly min?: number
  readonly max?: number
  readonly choices?: readonly string[]
  readonly secret?: boolean
}
export type Table = Readonly<Record<string, Field>>
export type Values<T extends Table> = { -readonly [K in keyof T]: T[K]['default'] }

const DAY_MS = 86_400_000
export const UNLIMITED = 1_000_000_000

const whole = (value: number, min: number, max: number, about: string): Field<number> => ({
  default: value,
  min,
  max,
  about,
})
const text = (value: string, about: string): Field<string> => ({ default: value, about })
const flag = (value: boolean, about: string): Field<boolean> => ({ default: value, about })
const list = (about: string): Field<string[]> => ({ default: [], about })

const shared = {
  userAgent: text(
    'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36',
    'User agent of every request',
  ),
  proxy: text('', 'http, https or socks5 proxy; empty follows HTTPS_PROXY and its kin, "direct" uses none'),
  allowHosts: list('Loopback or private hosts, addresses or ranges that may be fetched'),
  maxResultBytes: whole(48_000, 1000, UNLIMITED, 'Largest result that a model is shown, in bytes'),
}

/** The settings that decide how a page becomes an article. */
export const RECIPE_SETTINGS = {
  filterAds: flag(true, 'Remove promotion from the body'),
  promoMaxChars: whole(200, 0, UNLIMITED, 'Longest block that may be removed for its words'),
  promoPatterns: list('Further promotion rules, as JavaScript regular expressions'),
  minBodyChars: whole(10, 0, UNLIMITED, 'Shortest text that is saved, where there is no image or media'),
}

export const SCRAPE_SETTINGS = {
  outputDir: text('wechat-articles', 'Folder for the files'),
  saveImages: flag(false, 'Store images beside the articles'),
  fileNameMaxChars: whole(80, 1, 1000, 'Longest file name, in characters; 200 bytes at most in any case'),
  maxArticles: whole(10, 1, 200, 'Most articles that one call fetches'),
  maxListPages: whole(
    0,
    0,
    UNLIMITED,
    'Most pages of one list; 0 reads an album to its end and follows no "next page" link',
  ),
  searchMaxResults: whole(10, 1, 100, 'Most results of a search'),
  searchScrapeTop: whole(0, 0, 100, 'How many of the top results are saved'),
  ...RECIPE_SETTINGS,
  maxChars: whole(40_000, 0, UNLIMITED, 'Longest excerpt in a result; the file is always whole'),
  maxImages: whole(50, 0, UNLIMITED, 'Most image links in a result, per article'),
  minIntervalMs: whole(2000, 0, DAY_MS, 'Least time between two requests to WeChat'),
  minIntervalJitterMs: whole(1000, 0, DAY_MS, 'Most random time added to each pause'),
  blockCooldownMs: whole(60_000, 0, DAY_MS, 'Pause after a refusal'),
  timeoutMs: whole(20_000, 1, DAY_MS, 'Time limit of one request, its body included'),
  maxRetries: whole(2, 0, 5, 'Retries after a rate limit, a server error or a broken connection'),
  backoffBaseMs: whole(800, 0, DAY_MS, 'First wait before a retry; it doubles each time'),
  maxRetryAfterMs: whole(60_000, 0, DAY_MS, "Longest wait that a server's Retry-After may impose"),
  referer: text('https://mp.weixin.qq.com/', 'Referer of page requests; empty sends none'),
  cookie: { ...text('', 'Cookie header, sent to mp.weixin.qq.com only'), secret: true },
  cookieCredential: text('', 'Name of the dsh credential or environment variable that holds the cookie'),
  cookieJar: flag(true, 'Send back the cookies that WeChat sets'),
  renderer: { default: 'auto', choices: ['auto', 'always', 'off'], about: 'When a browser is used' } as Field<
    'auto' | 'always' | 'off'
  >,
  browserChannel: text('', 'Preferred browser: chrome, msedge or chromium; empty takes the first found'),
  browserPath: text('', "Path of the browser's program"),
  renderWaitMs: whole(15_000, 0, DAY_MS, 'Longest wait for a body to fill in the browser'),
  ...shared,
}

export const WEB_TOOL_NAMES = [
  'read_url',
  'web_links',
  'web_feed',
  'web_headers',
  'web_table',
  'web_meta',
  'web_sitemap',
  'web_focus',
] as const
export type WebToolName = (typeof WEB_TOOL_NAMES)[number]

export const WEB_SETTINGS = {
  tools: { default: [...WEB_TOOL_NAMES], choices: WEB_TOOL_NAMES, about: 'The tools to offer' } as Field<WebToolName[]>,
  timeoutMs: whole(15_000, 1000, 60_000, 'Time limit of one request, its body included'),
  maxBytes: whole(5_000_000, 10_000, 32_000_000, 'A longer body is cut off and flagged'),
  maxChars: whole(6000, 500, 200_000, "Default of read_url's maxChars"),
  maxRedirects: whole(3, 0, 10, 'Most redirects followed'),
  cacheTtlSeconds: whole(300, 0, 86_400, 'How long a page is remembered; a failure for 30 seconds at most'),
  outputDir: text('web-pages', "Folder for web_focus's save"),
  noProxy: text('', 'Hosts that bypass the proxy; empty follows NO_PROXY'),
  ...shared,
}

export type ScrapeSettings = Values<typeof SCRAPE_SETTINGS>
export type WebSettings = Values<typeof WEB_SETTINGS>

/** Fills in the defaults, ignores unknown keys, and throws for a bad value, naming its field. */
export function resolveSettings<T extends Table>(table: T, given: object = {}): Values<T> {
  const values: Record<string, unknown> = {}
  for (const [name, field] of Object.entries(table)) {
    const value = (given as Record<string, unknown>)[name] ?? field.default
    const problem = typeProblem(field, value) ?? contentProblem(name, value)
    if (problem) throw new WechatScrapeError('bad_argument', `${name} ${problem}.`)
    values[name] = value
  }
  return values as Values<T>
}

function typeProblem({ default: example, min = 0, max = 0, choices }: Field, value: unknown): string | undefined {
  const fits = (item: unknown): boolean => typeof item === 'string' && (choices?.includes(item) ?? true)
  const kind = (plain: string): string => (choices ? `one of ${choices.join(', ')}` : plain)
  if (Array.isArray(example))
    return Array.isArray(value) && value.every(fits) ? undefined : `must be a list, each item ${kind('text')}`
  if (typeof example === 'string') return fits(value) ? undefined : `must be ${kind('text')}`
  if (typeof example === 'boolean') return typeof value === 'boolean' ? undefined : 'must be true or false'
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return undefined
  return `must be a whole number${max === UNLIMITED ? `, ${min} or more` : ` from ${min} to ${max}`}`
}

function contentProblem(name: string, value: unknown): string | undefined {
  if (name === 'outputDir' && String(value).trim() === '') return 'must name a folder; "." is the current one'
  if (name === 'proxy' && !isProxy(String(value).trim()))
    return 'must look like http://127.0.0.1:7890 or socks5://127.0.0.1:1080'
  if ((name === 'userAgent' || name === 'referer') && /\p{Cc}/u.test(String(value).trim())) return 'must be one line'
  if (name !== 'promoPatterns') return undefined
  for (const pattern of value as string[]) {
    try {
      RegExp(pattern)
    } catch (error) {
      return `holds a malformed pattern (${(error as Error).message})`
    }
  }
  return undefined
}

function isProxy(address: string): boolean {
  const whole = address.includes('://') ? address : `http://${address}`
  return address === '' || (/^(https?|socks|socks5h?):/i.test(whole) && URL.canParse(whole))
}
