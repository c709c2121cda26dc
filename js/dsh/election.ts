/**
 * A profile may hold two rows of this plugin: the package's own, and one that the user inserted.
 * dsh does not start if both register, so one is elected, and again whenever a row comes or goes.
 */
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
    if ((error as { code?: string }).code !== 'INACTIVE_EFFECT') throw error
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
