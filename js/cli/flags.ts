/** Flags and their help, from the same tables that the plugins use. */
import { parseArgs, type ParseArgsConfig } from 'node:util'
import { messageOf, WechatScrapeError } from '../error.js'
import type { Field, Table } from '../table.js'

export interface Parsed {
  /** By camel-case name; only the flags that were given. */
  values: Record<string, unknown>
  positionals: string[]
}

export const kebab = (name: string): string => name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)
export const wrongCall = (message: string): WechatScrapeError => new WechatScrapeError('bad_argument', message)

export function parse(args: string[], flags: Table): Parsed {
  const options: NonNullable<ParseArgsConfig['options']> = {}
  for (const [name, { type }] of Object.entries(flags)) {
    options[kebab(name)] = { type: type === 'boolean' ? 'boolean' : 'string', multiple: type === 'array' }
    if (type === 'boolean') options[`no-${kebab(name)}`] = { type: 'boolean' }
  }
  let parsed
  try {
    parsed = parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    throw wrongCall(
      `${messageOf(error)
        .split(/\. To specify|\n/)[0]
        ?.replace(/\.$/, '')}.`,
    )
  }
  const values: Parsed['values'] = {}
  for (const [name, { type, enum: choices }] of Object.entries(flags)) {
    const given = type === 'boolean' && parsed.values[`no-${kebab(name)}`] ? false : parsed.values[kebab(name)]
    if (given === undefined) continue
    if (type === 'number' && !/^\d+$/.test(String(given).trim()))
      throw wrongCall(`--${kebab(name)} takes a whole number.`)
    if (choices && !choices.includes(String(given)))
      throw wrongCall(`--${kebab(name)} takes one of ${choices.join(', ')}.`)
    values[name] = type === 'number' ? Number(given) : given
  }
  return { values, positionals: parsed.positionals }
}

/** The arguments with the first one that is no flag or flag's value in front, so that a command may follow its flags. */
export function commandFirst(args: string[], flags: Table): string[] {
  const takesValue = (arg: string): boolean =>
    Object.entries(flags).some(([name, { type }]) => type !== 'boolean' && arg === `--${kebab(name)}`)
  let at = 0
  while (args[at]?.startsWith('-')) at += takesValue(args[at] ?? '') ? 2 : 1
  return [...args.slice(at, at + 1), ...args.slice(0, at), ...args.slice(at + 1)]
}

export function describe(flags: Table): string {
  const line = ([name, { type, about, enum: choices, default: given }]: [string, Field]): string => {
    const value = choices?.join('|') ?? { string: 'TEXT', number: 'N', boolean: '', array: 'TEXT…' }[type]
    const shown = given === 1e9 ? 'no limit' : String(given ?? '')
    const usual = (type === 'number' || type === 'string') && /^.{1,30}$/.test(shown) ? ` (${shown})` : ''
    const mayBeOn = type === 'boolean' && given !== false && given !== undefined
    return `  ${`--${mayBeOn ? '[no-]' : ''}${kebab(name)} ${value}`.padEnd(29)} ${about}${usual}`
  }
  return Object.entries(flags).map(line).join('\n')
}
