import type { FailureCode } from './generated/types.js'

/** A failure of a whole call. */
export class WechatScrapeError extends Error {
  readonly code: FailureCode

  constructor(code: FailureCode, message: string) {
    super(message)
    this.name = 'WechatScrapeError'
    this.code = code
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
export const codeOf = (error: unknown): unknown => (error as { code?: unknown } | undefined)?.code
