/** Flags and their help, from the same tables and schemas that the plugins use. */
import { parseArgs, type ParseArgsConfig } from 'node:util'
import { messageOf, WechatScrapeError } from '../error.js'
import type { Table } from '../settings.js'
import type { Schema } from '../tools/definition.js'

export interface Flag {
  kind: 'text' | 'number' | 'switch' | 'list'
  about: string
  choices?: readonly string[]
  isOnByDefault?: boolean
}
export type Flags = Record<string, Flag>

export interface Parsed {
  /** By camel-case name; only the flags that were given. */
  values: Record<string, unknown>
  positionals: string[]
}

export const kebab = (name: string): string => name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)
export const wrongCall = (message: string): WechatScrapeError => new WechatScrapeError('bad_argument', message)

export function flagsOfSettings(table: Table): Flags {
  const flags: Flags = {}
  for (const [name, { default: value, about, choices }] of Object.entries(table)) {
    const kind = Array.isArray(value)
      ? 'list'
      : typeof value === 'number'
        ? 'number'
        : typeof value === 'boolean'
          ? 'switch'
          : 'text'
    const isWorthShowing = (kind === 'number' || kind === 'text') && /^.{1,30}$/.test(String(value))
    flags[name] = {
      kind,
      about: isWorthShowing ? `${about} (${String(value)})` : about,
      choices: kind === 'text' ? choices : undefined,
      isOnByDefault: value === true,
    }
  }
  return flags
}

export function flagsOfParameters(parameters: Record<string, Schema>): Flags {
  const kinds = {
    string: 'text',
    object: 'text',
    number: 'number',
    integer: 'number',
    boolean: 'switch',
    array: 'list',
  } as const
  const flagOf = ({ type, description = '', enum: choices }: Schema): Flag => ({
    kind: kinds[type],
    about: description.replace(/\.$/, ''),
    choices,
    isOnByDefault: description.includes('default true'),
  })
  return Object.fromEntries(Object.entries(parameters).map(([name, schema]) => [name, flagOf(schema)]))
}

export function parse(args: string[], flags: Flags): Parsed {
  const options: NonNullable<ParseArgsConfig['options']> = {}
  for (const [name, { kind }] of Object.entries(flags)) {
    options[kebab(name)] = { type: kind === 'switch' ? 'boolean' : 'string', multiple: kind === 'list' }
    if (kind === 'switch') options[`no-${kebab(name)}`] = { type: 'boolean' }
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
  for (const [name, { kind, choices }] of Object.entries(flags)) {
    const given = kind === 'switch' && parsed.values[`no-${kebab(name)}`] ? false : parsed.values[kebab(name)]
    if (given === undefined) continue
    if (kind === 'number' && !/^\d+$/.test(String(given).trim()))
      throw wrongCall(`--${kebab(name)} takes a whole number.`)
    if (choices && !choices.includes(String(given)))
      throw wrongCall(`--${kebab(name)} takes one of ${choices.join(', ')}.`)
    values[name] = kind === 'number' ? Number(given) : given
  }
  return { values, positionals: parsed.positionals }
}

export function describe(flags: Flags): string {
  const line = ([name, { kind, about, choices, isOnByDefault }]: [string, Flag]): string => {
    const value = choices?.join('|') ?? { text: 'TEXT', number: 'N', switch: '', list: 'TEXT…' }[kind]
    return `  ${`--${isOnByDefault ? '[no-]' : ''}${kebab(name)} ${value}`.padEnd(29)} ${about}`
  }
  return Object.entries(flags).map(line).join('\n')
}
