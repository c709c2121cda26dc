/** What the command line says, in Chinese or English, with flags in place of the names of settings. */
import { createRequire } from 'node:module'
import { addon } from '../addon.js'
import { WechatScrapeError } from '../error.js'
import { ARGUMENTS, EXPORT_ARGUMENTS, SCRAPE_SETTINGS, WEB_SETTINGS } from '../generated/tables.js'
import { inEnglish, type Say } from '../tools/say.js'
import type { Catalogue } from './catalogue.js'

const PLACE = /\{[\w:?]*\}/g
let isChinese = false
let loaded: Catalogue | undefined

/** It is built as a file of its own, which a run in English that goes well never reads. */
const catalogue = (): Catalogue =>
  (loaded ??= (createRequire(import.meta.url)('./catalogue.cjs') as { catalogue: Catalogue }).catalogue)

export const kebab = (name: string): string => name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)
export const flagOf = (name: string): string => `--${kebab(name)}`
const isSetting = (name: string): boolean =>
  [SCRAPE_SETTINGS, WEB_SETTINGS, EXPORT_ARGUMENTS, ...Object.values(ARGUMENTS)].some(table =>
    Object.hasOwn(table, name),
  )

/** Gives the arguments without `--lang`. */
export function chooseLanguage(typed: string[]): string[] {
  const args = typed.flatMap(arg => (arg.startsWith('--lang=') ? ['--lang', arg.slice('--lang='.length)] : arg))
  const { LC_ALL, LC_MESSAGES, LANG } = process.env
  const asked = args.includes('--lang') ? (args.splice(args.indexOf('--lang'), 2)[1] ?? '') : undefined
  // Windows sets none of these variables, and asking Intl would take longer than converting a page.
  const system = (): string =>
    LC_ALL || LC_MESSAGES || LANG || (process.platform !== 'linux' && addon().systemLanguage()) || ''
  isChinese = /^(zh|cn|chinese|中文)/i.test(asked ?? system())
  if (asked === undefined || isChinese || /^en/i.test(asked)) return args
  throw new WechatScrapeError('bad_argument', '--lang takes zh or en. --lang 只能是 zh 或 en。')
}

function wording(template: string): string | undefined {
  const entry = Object.hasOwn(catalogue(), template) ? catalogue()[template] : undefined
  return typeof entry === 'string' ? (isChinese ? entry : undefined) : entry?.[isChinese ? 0 : 1]
}

const filled = (words: string, values: (string | number)[]): string =>
  words.replace(/\{(\d)\}/g, (_, place: string) => String(values[Number(place) - 1]))

/** The template that a text starts with, the most telling one first, and what stands in its places. */
function recognised(text: string): { words: string; values: string[]; rest: string } | undefined {
  const candidates = Object.keys(catalogue()).flatMap(template => {
    const [parts, words] = [template.split(PLACE), wording(template)]
    // The command line's own short templates would match almost anything.
    const isTelling = parts.join('').length > 14 && parts.every(part => text.includes(part))
    return isTelling && words ? { parts, words } : []
  })
  for (const { parts, words } of candidates.toSorted((a, b) => b.parts.join('').length - a.parts.join('').length)) {
    const literal = parts.map(part => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
    const found = new RegExp(`^${literal.join('(.*?)')}${parts.at(-1) ? '(?: |$)' : '$'}`, 's').exec(text)
    if (found) return { words, values: found.slice(1), rest: text.slice(found[0].length) }
  }
  return undefined
}

/** The core's messages come finished, in English, and some from files that earlier calls wrote. They are known by their templates. */
function reworded(text: string): string {
  const whole = wording(text) ?? (isSetting(text) ? flagOf(text) : undefined)
  if (whole) return whole
  const [, name = '', problem = ''] = /^(\w+) ((?:must|is over|has|may) .*)\.$/s.exec(text) ?? []
  if (isSetting(name)) return say('{}.', `${flagOf(name)} ${reworded(problem)}`)
  const known = recognised(text.trimStart())
  if (!known) return text
  return [filled(known.words, known.values.map(reworded)), known.rest && reworded(known.rest)]
    .filter(Boolean)
    .join(isChinese ? '' : ' ')
}

const withFlags = (text: string): string =>
  text.replace(/(?<![\w./\\-])[a-z]+[A-Z]\w+(?![\w/\\-])/g, name => (isSetting(name) ? flagOf(name) : name))

/** With values, `text` is a template of the catalogue. Without, it may also be a message of the core's. */
export const say: Say = (text, ...values) => {
  if (values.length > 0)
    return isChinese ? filled(wording(text) ?? inEnglish(text, ...values), values) : inEnglish(text, ...values)
  // Single words such as `saved` need no search.
  return text.length < 20 ? (isChinese && wording(text)) || text : withFlags(reworded(text))
}
