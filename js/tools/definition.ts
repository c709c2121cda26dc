/** A tool as dsh and MCP both serve it. */
import type { HostOptions } from '../services.js'
import type { Schema } from '../table.js'

export type Arguments = Record<string, unknown>

/** What dsh shows for a finished call. It is stored in the session's log, so it stays small. */
export type ResultCard =
  | { card: 'generic'; title: string }
  | { card: 'web'; kind: 'fetch'; url: string; statusCode: number; truncated: boolean }
  | {
      card: 'web'
      kind: 'search'
      sources: { url: string; title?: string; snippet?: string; publishedAt?: string }[]
      truncated: boolean
    }

export interface Tool<Value = unknown> {
  name: string
  /** Static, so that a change of settings leaves the model's cached prompt valid. */
  description: string
  parameters: Record<string, Schema>
  output: Schema
  isReadOnly: boolean
  isOffline?: true
  isConcurrencySafe: boolean
  run(args: Arguments, options: HostOptions): Promise<Value>
  /** All that the model sees of the value. */
  render(value: Value): string
  callTitle(args: Arguments): string
  resultCard(value: Value): ResultCard
}

/** A link for a card's title: without its query, where a pasted link has its secrets. */
export const withoutQuery = (link: unknown): string =>
  String(link)
    .replace(/\/\/[^/]*@/, '//')
    .split(/[?&]/)[0]
    ?.slice(0, 120) ?? ''
