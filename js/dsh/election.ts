/**
 * A profile may hold two rows of this plugin: the package's own, and one that the user inserted.
 * dsh does not start if both register, so one is elected, and again whenever a row comes or goes.
 */
import { codeOf, messageOf, WechatScrapeError } from '../error.js'
import type { Context } from './host.js'

/** As in cordis.patch.yml. */
const BUNDLED_ROW = 'wechat-scrape-default'

interface Row {
  isBundled: boolean
  /** Registers the row's tool and section, and returns what undoes that. */
  activate(): () => void
}

interface Seat {
  rows: Row[]
  holder?: { row: Row; release(): void }
}

const seats = new WeakMap<object, Seat>()

function elect(seat: Seat): void {
  const winner = seat.rows.findLast(row => !row.isBundled) ?? seat.rows[0]
  if (winner === seat.holder?.row) return
  seat.holder?.release()
  seat.holder = undefined
  try {
    if (winner) seat.holder = { row: winner, release: winner.activate() }
  } catch (error) {
    // When the whole host shuts down, the remaining row can no longer register, and need not.
    if (codeOf(error) !== 'INACTIVE_EFFECT') throw error
  }
}

export function standForElection(ctx: Context, activate: Row['activate']): void {
  const seat = seats.get(ctx.root) ?? { rows: [] }
  seats.set(ctx.root, seat)
  const row: Row = { isBundled: ctx.fiber.entry?.options.id === BUNDLED_ROW, activate }
  ctx.effect(() => {
    seat.rows.push(row)
    return () => {
      seat.rows = seat.rows.filter(other => other !== row)
      elect(seat)
    }
  })
  elect(seat)
}

/**
 * From 0.2 on, dsh only warns about a row that fails at load. The bundled row must not then serve in its place, without
 * the user's folder, pace or proxy. A user's row that had loaded would hold the seat, so any that is there has failed.
 */
export function requireNoFailedRow(ctx: Context, checkSettings: (config: unknown) => void): void {
  const own = ctx.fiber.entry?.options
  if (own?.id !== BUNDLED_ROW) return
  for (const { options, disabled } of ctx.get('loader')?.entries() ?? []) {
    if (options.name !== own.name || options.id === BUNDLED_ROW || disabled) continue
    let cause = "dsh's log from its start has the reason."
    try {
      checkSettings(options.config)
    } catch (error) {
      cause = messageOf(error)
    }
    throw new WechatScrapeError(
      'bad_argument',
      `Nothing was fetched, because the row "${options.id}" in cordis.patch.yml failed to load: ${cause} Correct that row, or remove it.`,
    )
  }
}
