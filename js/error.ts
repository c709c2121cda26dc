/** A failure of a whole call. `code` is one of those in docs/failures.md. */
export class WechatScrapeError extends Error {
  readonly code: string

  constructor(code: string, message: string) {
    super(message)
    this.name = 'WechatScrapeError'
    this.code = code
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
