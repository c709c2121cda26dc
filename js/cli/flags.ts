/** Flags and their help, from the same tables that the plugins use. */
import { parseArgs, type ParseArgsConfig } from 'node:util'
import { WechatScrapeError } from '../error.js'
import type { Field, Table } from '../table.js'
import { flagOf, kebab, say } from './language.js'

export interface Parsed {
  /** By camel-case name; only the flags that were given. */
  values: Record<string, unknown>
  positionals: string[]
}

export const wrongCall = (message: string): WechatScrapeError => new WechatScrapeError('bad_argument', message)

export function parse(args: string[], flags: Table): Parsed {
  const options: NonNullable<ParseArgsConfig['options']> = {}
  for (const [name, { type }] of Object.entries(flags)) {
    options[kebab(name)] = { type: type === 'boolean' ? 'boolean' : 'string', multiple: type === 'array' }
    if (type === 'boolean') options[`no-${kebab(name)}`] = { type: 'boolean' }
  }
  const parsed = parseArgs({ args, options, allowPositionals: true, strict: false, tokens: true })
  for (const token of parsed.tokens) {
    if (token.kind !== 'option') continue
    const { name, rawName, value, inlineValue } = token
    const type = Object.hasOwn(options, name) ? options[name]?.type : undefined
    if (!type) {
      const meant = nearest(kebab(name), Object.keys(options))
      throw wrongCall(
        [say('Unknown option {}.', rawName), meant && say('Did you mean {}?', `--${meant}`)].filter(Boolean).join(' '),
      )
    }
    if (type === 'boolean' && value !== undefined) throw wrongCall(say('{} takes no value.', rawName))
    if (type === 'string' && (value === undefined || (!inlineValue && /^-./.test(value))))
      throw wrongCall(say('{} needs a value. Join one that starts with - to it with =.', rawName))
  }
  const values: Parsed['values'] = {}
  for (const [name, { type, enum: choices }] of Object.entries(flags)) {
    const given = type === 'boolean' && parsed.values[`no-${kebab(name)}`] ? false : parsed.values[kebab(name)]
    if (given === undefined) continue
    if (type === 'number' && !/^\d+$/.test(String(given).trim()))
      throw wrongCall(say('{} takes a whole number.', flagOf(name)))
    if (choices && !choices.includes(String(given)))
      throw wrongCall(say('{} takes one of {}.', flagOf(name), choices.join(', ')))
    values[name] = type === 'number' ? Number(given) : given
  }
  return { values, positionals: parsed.positionals }
}

/** The name that is at most two slips of the finger from what was typed. */
export function nearest(typed: string, names: string[]): string | undefined {
  const isWithin = (slips: number, a: string, b: string): boolean => {
    if (a === b || slips === 0) return a === b
    if (a[0] === b[0]) return isWithin(slips, a.slice(1), b.slice(1))
    const [restA, restB, swapped] = [a.slice(1), b.slice(1), a.slice(1, 2) + a.slice(0, 1) + a.slice(2)]
    return [
      [restA, b],
      [a, restB],
      [restA, restB],
      [swapped, b],
    ].some(([x = '', y = '']) => isWithin(slips - 1, x, y))
  }
  const within = (slips: number): string | undefined => names.find(name => isWithin(slips, typed.toLowerCase(), name))
  return within(0) ?? within(1) ?? (typed.length > 3 ? within(2) : undefined)
}

export const helpPage = (about: string, usage: string, flags: Table): string =>
  `${about}\n\n${say('Usage')}\n  wechat-scrape ${usage}\n\n${say('Options')}\n${describe(flags)}`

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
    const shown = given === 1e9 ? say('no limit') : String(given ?? '')
    const usual = (type === 'number' || type === 'string') && /^.{1,30}$/.test(shown) ? ` (${shown})` : ''
    const mayBeOn = type === 'boolean' && given !== false && given !== undefined
    return `  ${`--${mayBeOn ? '[no-]' : ''}${kebab(name)} ${value}`.padEnd(29)} ${say(about)}${usual}`
  }
  return Object.entries(flags).map(line).join('\n')
}
