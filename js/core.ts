/** The library: `dsh-ab-wechat-scrape/core`. */
import { addon, valueOf } from './addon.js'
import { WechatScrapeError } from './error.js'
import type * as Types from './generated/types.js'
import { type CallOptions, ScraperService } from './services.js'

export { WechatScrapeError }
export type * from './generated/types.js'
export type { CallOptions }
export type ConvertedArticle = Extract<Types.Converted, { kind: 'article' }>

export type Input = Uint8Array | ArrayBuffer | string

export interface Scraper {
  scrape(args: Types.ScrapeArguments, options?: CallOptions): Promise<Types.ScrapeValue>
  /** Fetches what is new in the albums and feeds that the folder has been given. */
  update(args?: Types.UpdateArguments, options?: CallOptions): Promise<Types.Updated>
  /** Searches, lists or reads the saved articles, with no request. */
  find(args?: Types.FindArguments, options?: CallOptions): Promise<Types.Found>
  /** Converts the saved articles again with this scraper's settings, with no request. */
  rebuild(args?: Types.RebuildArguments, options?: CallOptions): Promise<Types.Rebuilt>
  /** Makes one EPUB, HTML, Word, PDF or CSV file of saved articles, with no request. */
  export(args: Types.ExportArguments & { to: string }, options?: CallOptions): Promise<Types.Exported>
  close(): void
}

function bytesOf(input: Input): Uint8Array {
  if (typeof input === 'string') return Buffer.from(input)
  if (input instanceof Uint8Array) return input
  if (input instanceof ArrayBuffer) return new Uint8Array(input)
  throw new WechatScrapeError('bad_argument', 'The input must be a Buffer, a Uint8Array, an ArrayBuffer or a string.')
}

/** Converts a WeChat page. A page that is no article resolves to a list or a failure; only a wrong call rejects. */
export async function convert(page: Input, options: Types.ConvertOptions = {}): Promise<Types.Converted> {
  const reply = await addon().convert(bytesOf(page), JSON.stringify(options))
  const value = valueOf<Types.Converted>(reply)
  if (value.kind === 'article') value.body = reply.text ?? ''
  return value
}

/** The main content of any page, as text unless `mode` is `markdown`. */
export async function extract(page: Input, options: Types.ExtractOptions = {}): Promise<Types.Extracted> {
  const reply = await addon().extract(bytesOf(page), JSON.stringify(options))
  return { ...valueOf<Types.Extracted>(reply), text: reply.text ?? '' }
}

/** The sentences of a text that answer a query, in their own order. */
export async function focus(
  text: string | Uint8Array,
  query: string,
  options: Types.FocusOptions = {},
): Promise<Types.Digest> {
  const source = typeof text === 'string' ? text : new TextDecoder().decode(text)
  return valueOf<Types.Digest>(await addon().focus(source, query, JSON.stringify(options)))
}

/** A scraper that saves straight to disk. It has the plugin's settings and defaults. */
export function createScraper(settings: Partial<Types.ScrapeSettings> = {}): Scraper {
  return new ScraperService<Types.ScrapeValue>(settings, 'library')
}
