/** The scraper and the web tools as JavaScript objects. */
import { setMaxListeners } from 'node:events'
import { resolve } from 'node:path'
import type * as Native from '../index.js'
import { cancellable, constructed, MissingAddonError } from './addon.js'
import type { Door, Environment, Exported, Found, Progress, Rebuilt, Updated } from './generated/types.js'

export interface CallOptions {
  signal?: AbortSignal
  onProgress?: (event: Progress) => void
}

/** What a host supplies for one call; without it, files go straight to disk. */
export interface HostOptions extends CallOptions {
  /** Gives nothing where the host has no file system. */
  openFolder?: (outputDir: string) => Promise<Native.HostFolder | undefined>
  credential?: (name: string) => Promise<string | undefined>
}

/** Lower case first, as dsh reads them. */
function environment(): Environment {
  const read = (name: string): string => process.env[name] || process.env[name.toUpperCase()] || ''
  return {
    httpProxy: read('http_proxy'),
    httpsProxy: read('https_proxy'),
    allProxy: read('all_proxy'),
    noProxy: read('no_proxy'),
    extraCaCerts: read('NODE_EXTRA_CA_CERTS'),
  }
}

type Command = 'scrape' | 'update' | 'find' | 'rebuild' | 'export'
type Core = Native.Scraper | Native.WebTools

abstract class Service<Own extends Core> {
  readonly #lifetime = new AbortController()
  #core: Own | MissingAddonError | undefined

  /** Throws for a bad setting. A missing binary is reported by each call, since in dsh a throw here would stop the host. */
  constructor(settings: object, door: Door, create: (native: typeof Native, setup: string) => Own) {
    setMaxListeners(0, this.#lifetime.signal)
    try {
      this.#core = constructed(native => create(native, JSON.stringify([settings, door, environment()])))
    } catch (error) {
      if (!(error instanceof MissingAddonError)) throw error
      this.#core = error
    }
  }

  protected get core(): Own {
    if (!this.#core || this.#core instanceof MissingAddonError) throw this.#core ?? this.#lifetime.signal.reason
    return this.#core
  }

  protected async folder({ openFolder }: HostOptions): Promise<string | Native.HostFolder | undefined> {
    // No shell stands between a configuration file and us to expand `~`.
    const typed = this.core.outputDir.trim()
    const path = /^~($|[\\/])/.test(typed) ? (await import('node:os')).homedir() + typed.slice(1) : typed
    return openFolder ? openFolder(path) : resolve(path)
  }

  protected run<T>(
    { signal }: CallOptions,
    call: (cancellation: Native.Cancellation) => Promise<Native.Reply>,
  ): Promise<T> {
    return cancellable<T>([signal, this.#lifetime.signal], call)
  }

  /** Cancels the calls in flight and frees the browser, the connections and the cache. */
  close(): void {
    this.#lifetime.abort(new Error('The call was cancelled because its plugin or scraper was closed.'))
    if (!(this.#core instanceof MissingAddonError)) this.#core?.close()
    this.#core = undefined
  }
}

/** `Value` follows from the door: a model's is laid out to fit its context. */
export class ScraperService<Value> extends Service<Native.Scraper> {
  constructor(settings: object, door: Door) {
    super(settings, door, (native, setup) => new native.Scraper(setup))
  }

  /** Rejects only for a wrong call, an unusable folder or a cancel; what befalls one link is in `failures`. */
  scrape(args: object, options: HostOptions = {}): Promise<Value> {
    return this.#call('scrape', args, options)
  }

  update(args: object = {}, options: HostOptions = {}): Promise<Updated> {
    return this.#call('update', args, options)
  }

  find(args: object = {}, options: HostOptions = {}): Promise<Found> {
    return this.#call('find', args, options)
  }

  rebuild(args: object = {}, options: HostOptions = {}): Promise<Rebuilt> {
    return this.#call('rebuild', args, options)
  }

  export(args: object, options: HostOptions = {}): Promise<Exported> {
    return this.#call('export', args, options)
  }

  async #call<Result>(command: Command, args: object, options: HostOptions): Promise<Result> {
    const { onProgress } = options
    const [folder, name] = [await this.folder(options), this.core.cookieCredential]
    const credential = name ? (await options.credential?.(name)) || process.env[name] : undefined
    // A listener that throws would otherwise end the process.
    const deliver = async (event: string): Promise<void> =>
      event ? onProgress?.(JSON.parse(event) as Progress) : undefined
    const report = onProgress && ((event: string): void => void deliver(event).catch(() => {}))
    return this.run(options, cancellation =>
      this.core.call(JSON.stringify([command, args]), folder!, cancellation, credential, report),
    )
  }
}

export class WebService extends Service<Native.WebTools> {
  constructor(settings: object, door: Door) {
    super(settings, door, (native, setup) => new native.WebTools(setup))
  }

  async call<Value>(tool: string, args: Record<string, unknown>, options: HostOptions): Promise<Value> {
    const folder = args['save'] ? await this.folder(options) : undefined
    return this.run(options, cancellation => this.core.call(JSON.stringify([tool, args]), folder, cancellation))
  }
}
