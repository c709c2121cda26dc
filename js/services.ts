/** The scraper and the web reader as JavaScript objects. Each loads the core at its first call. */
import { setMaxListeners } from 'node:events'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type * as Native from '../index.js'
import { addon, cancellable } from './addon.js'
import { WechatScrapeError } from './error.js'
import { resolveSettings, SCRAPE_SETTINGS, type ScrapeSettings, type WebSettings } from './settings.js'
import type { Progress, ScrapeArguments, ScrapeValue } from './types.js'

export interface CallOptions {
  signal?: AbortSignal
  onProgress?: (event: Progress) => void
}

/** What a host supplies for one call; without it, files go straight to disk. */
export interface HostOptions extends CallOptions {
  /** Asked for before any request. With `writes`, it throws if the call could not write there. */
  openFolder?: (outputDir: string, writes: boolean) => Promise<Native.HostFolder>
  credential?: (name: string) => Promise<string | undefined>
}

const SCRAPER_REDIRECTS = 8

/** The web tools have no pace of their own for WeChat: they take that of the scraper set up last. */
let scraperPace: Partial<ScrapeSettings> = {}

/** Lower case first, as dsh reads them. */
function environment(noProxy = ''): Record<string, string> {
  const read = (name: string): string => process.env[name] || process.env[name.toUpperCase()] || ''
  return {
    httpProxy: read('http_proxy'),
    httpsProxy: read('https_proxy'),
    allProxy: read('all_proxy'),
    noProxy: noProxy || read('no_proxy'),
    extraCaCerts: process.env['NODE_EXTRA_CA_CERTS'] ?? '',
  }
}

async function folderOf(
  outputDir: string,
  writes: boolean,
  { openFolder }: HostOptions,
): Promise<string | Native.HostFolder> {
  // No shell stands between a configuration file and us to expand `~`.
  const path = outputDir.trim().replace(/^~(?=$|[\\/])/, homedir)
  return openFolder ? openFolder(path, writes) : resolve(path)
}

abstract class Service<Core extends { close(): void }> {
  readonly #lifetime = new AbortController()
  #core: Core | undefined

  constructor() {
    setMaxListeners(0, this.#lifetime.signal)
  }

  protected abstract create(native: typeof Native): Core

  protected run<T>(
    signal: AbortSignal | undefined,
    call: (core: Core, cancellation: Native.Cancellation) => Promise<Native.Reply>,
  ): Promise<T> {
    return cancellable<T>([signal, this.#lifetime.signal], cancellation =>
      call((this.#core ??= this.create(addon())), cancellation),
    )
  }

  /** Cancels the calls in flight and frees the browser, the connections and the cache. */
  close(): void {
    this.#lifetime.abort(new Error('The call was cancelled because its plugin or scraper was closed.'))
    this.#core?.close()
    this.#core = undefined
  }
}

export class Scraper extends Service<Native.Scraper> {
  readonly #settings: ScrapeSettings

  constructor(settings: ScrapeSettings) {
    super()
    this.#settings = settings
    const { minIntervalMs, minIntervalJitterMs, blockCooldownMs } = settings
    scraperPace = { minIntervalMs, minIntervalJitterMs, blockCooldownMs }
  }

  protected create(native: typeof Native): Native.Scraper {
    return new native.Scraper(
      JSON.stringify({ ...this.#settings, maxRedirects: SCRAPER_REDIRECTS, environment: environment() }),
    )
  }

  /** Rejects only for a wrong call, an unusable folder or a cancel; what befalls one link is in `failures`. */
  async scrape(args: ScrapeArguments, options: HostOptions = {}): Promise<ScrapeValue> {
    const { outputDir, searchScrapeTop } = this.#settings
    const urls = [args.url ?? [], args.urls ?? []].flat().filter(text => String(text).trim() !== '')
    const writes = urls.length > 0 || Boolean(args.pages?.length) || (Boolean(args.query) && searchScrapeTop > 0)
    const folder = await folderOf(outputDir, writes, options)
    const request = JSON.stringify(
      { ...args, urls, cookie: await this.#cookie(options) },
      (_, value: unknown) => value ?? undefined,
    )
    const { onProgress } = options
    // A listener that throws would otherwise end the process.
    const report =
      onProgress &&
      ((event: string): void =>
        void Promise.resolve(JSON.parse(event) as Progress)
          .then(onProgress)
          .catch(() => {}))
    return this.run(options.signal, (core, cancellation) => core.scrape(request, folder, cancellation, report))
  }

  async #cookie({ credential }: HostOptions): Promise<string> {
    const { cookie, cookieCredential: name } = this.#settings
    if (!name) return cookie
    const value = (await credential?.(name)) || process.env[name] || cookie
    if (value) return value
    // The name is not repeated, in case it is the cookie itself.
    throw new WechatScrapeError(
      'bad_argument',
      'cookieCredential names a credential or environment variable that is not set. Set it, or leave cookieCredential empty.',
    )
  }
}

export class WebReader extends Service<Native.Reader> {
  readonly #settings: WebSettings

  constructor(settings: WebSettings) {
    super()
    this.#settings = settings
  }

  protected create(native: typeof Native): Native.Reader {
    const own = {
      ...this.#settings,
      maxRetries: 0,

      environment: environment(this.#settings.noProxy),
    }
    return new native.Reader(JSON.stringify({ ...resolveSettings(SCRAPE_SETTINGS, scraperPace), ...own }))
  }

  async call<T>(request: Record<string, unknown>, options: HostOptions): Promise<T> {
    const folder = request['save'] ? await folderOf(this.#settings.outputDir, true, options) : undefined
    return this.run(options.signal, (core, cancellation) => core.call(JSON.stringify(request), folder, cancellation))
  }
}
