/** The library: `dsh-ab-wechat-scrape/core`. */
import { addon, valueOf } from './addon.js'
import { WechatScrapeError } from './error.js'
import { type CallOptions, Scraper as Service } from './services.js'
import {
  RECIPE_SETTINGS,
  resolveSettings,
  SCRAPE_SETTINGS,
  type ScrapeSettings,
  UNLIMITED,
  type Values,
} from './settings.js'
import type { Converted, Digest, Extracted, Format, ScrapeArguments, ScrapeValue } from './types.js'

export { WechatScrapeError }
export type * from './types.js'
export type { CallOptions, ScrapeSettings }

/** Bytes are read in place, on another thread: leave them alone until the promise settles. */
export type Input = Uint8Array | ArrayBuffer | string

export interface ConvertOptions extends Partial<Values<typeof RECIPE_SETTINGS>> {
  url?: string
  format?: Format
}

export interface Scraper {
  scrape(args: ScrapeArguments, options?: CallOptions): Promise<ScrapeValue>
  close(): void
}

function bytesOf(input: Input): Uint8Array {
  if (typeof input === 'string') return Buffer.from(input)
  if (input instanceof Uint8Array) return input
  if (input instanceof ArrayBuffer) return new Uint8Array(input)
  throw new WechatScrapeError('bad_argument', 'The input must be a Buffer, a Uint8Array, an ArrayBuffer or a string.')
}

/** Converts a WeChat page. A page that is no article resolves to a list or a failure; only a wrong call rejects. */
export async function convert(page: Input, options: ConvertOptions = {}): Promise<Converted> {
  const request = {
    ...resolveSettings(RECIPE_SETTINGS, options),
    url: options.url,
    format: options.format ?? 'markdown',
  }
  const reply = await addon().convert(bytesOf(page), JSON.stringify(request))
  try {
    const value = valueOf<Converted>(reply)
    if (value.kind === 'article') value.body = reply.text ?? ''
    return value
  } catch (error) {
    if (!(error instanceof WechatScrapeError) || error.code === 'bad_argument') throw error
    return { kind: 'failure', code: error.code, message: error.message }
  }
}

/** The main content of any page, as text unless `mode` is `markdown`. */
export async function extract(
  page: Input,
  options: { url?: string; contentType?: string; mode?: Format } = {},
): Promise<Extracted> {
  const request = {
    ...resolveSettings(RECIPE_SETTINGS),
    url: options.url,
    contentType: options.contentType,
    format: options.mode ?? 'text',
  }
  const reply = await addon().extract(bytesOf(page), JSON.stringify(request))
  return { ...valueOf<Extracted>(reply), text: reply.text ?? '' }
}

/** The sentences of a text that answer a query, in their own order. */
export async function focus(
  text: string | Uint8Array,
  query: string,
  options: { maxChars?: number } = {},
): Promise<Digest> {
  const { maxChars } = resolveSettings({ maxChars: { default: 0, min: 0, max: UNLIMITED, about: '' } }, options)
  const source = typeof text === 'string' ? text : new TextDecoder().decode(text)
  return valueOf<Digest>(await addon().focus(source, query, options.maxChars === undefined ? undefined : maxChars))
}

/** A scraper that saves straight to disk. It has the plugin's settings and defaults. */
export function createScraper(settings: Partial<ScrapeSettings> = {}): Scraper {
  return new Service(resolveSettings(SCRAPE_SETTINGS, settings))
}
