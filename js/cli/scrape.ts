/** The main command: links, saved pages or a search in, files out. */
import { readFileSync, statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { addon, valueOf } from '../addon.js'
import { messageOf } from '../error.js'
import { ARGUMENTS, SCRAPE_SETTINGS, SCRAPE_SETTINGS_AT_COMMAND_LINE } from '../generated/tables.js'
import type { SavedArticle, ScrapeValue } from '../generated/types.js'
import { ScraperService } from '../services.js'
import { offered, type Table } from '../table.js'
import { caveats, listedLines, searchLines, summary } from '../tools/scrape-text.js'
import { WEB_TOOL_NAMES } from '../tools/web.js'
import { describe, parse, type Parsed, wrongCall } from './flags.js'
import { say } from './language.js'
import { failureLines, padded, withProgress } from './progress.js'
import { interruption, isTerminal, print, tell } from './terminal.js'

export const JSON_FLAG: Table = { json: { type: 'boolean', about: 'Print the whole result as JSON' } }
const GENERAL_FLAGS: Table = {
  lang: { type: 'string', enum: ['zh', 'en'], about: "Language of help, progress and errors; else the system's" },
  version: { type: 'boolean', about: 'Print the version' },
}
const OPTIONS: Table = {
  from: { type: 'array', about: 'A text file to take links from; - is standard input' },
  ...JSON_FLAG,
  ...offered(ARGUMENTS.wechat_scrape),
}
export const SETTING_FLAGS: Table = { ...SCRAPE_SETTINGS, ...SCRAPE_SETTINGS_AT_COMMAND_LINE }
export const FLAGS: Table = { ...OPTIONS, ...SETTING_FLAGS }

function jobs(): string {
  const job = (usage: string, about: string): string => `  ${padded(usage, 36)} ${about}`
  return [
    say('Saves WeChat official-account (微信公众号) articles as Markdown.'),
    `\n${say('Usage')}: wechat-scrape …`,
    job(say('"<link>"…'), say('save articles, or a whole album')),
    job(say('links.txt'), say('save every link in a text file')),
    job(say('<saved page or folder>…'), say('convert pages saved from a browser')),
    job(say('--query "<words>"'), say('search; --search-scrape-top 3 saves too')),
    job('update', say('fetch what is new in your albums')),
    job(say('find [words…]'), say('search or list the saved articles')),
    job(say('export --to book.epub [words…]'), say('make an EPUB, HTML, Word, PDF or CSV')),
    job(say('rebuild [file…]'), say('convert or arrange them again, offline')),
    job('mcp', say('serve the tools over MCP')),
    job(say('read-url <link>'), say('read any web page')),
    '',
    say('Files go into ./wechat-articles, or --output-dir. Put a link in quotes.'),
    say('Saved articles are not fetched again, so repeat a command to continue it.'),
    say('Each command has its own --help. 中文：--lang zh'),
  ].join('\n')
}

const help = (): string =>
  [
    jobs(),
    `${say('Options')}\n${describe({ ...OPTIONS, ...GENERAL_FLAGS })}`,
    `${say('Settings')}\n${describe(SETTING_FLAGS)}`,
    `${say('Web tools')}\n  ${WEB_TOOL_NAMES.join(' ').replaceAll('_', '-')}`,
    say('File paths go to stdout and progress to stderr. Exit status: 0, 1 if any link failed, 2 for a wrong call.'),
  ].join('\n\n')

/** Whatever its name, a file that starts as markup or as mail does is a saved page. */
const isListOfLinks = (path: string): boolean =>
  /\.(txt|text|csv|tsv|md|url|list)$|(^|[\\/])[^.\\/]+$/i.test(path) &&
  isOnDisk(path) &&
  statSync(path).isFile() &&
  !/^\W*?(<[!?a-z]+[\s>-]|from:|mime-|content-type:|bplist)/i.test(readFileSync(path).toString('latin1', 0, 200))

/** The saved page, or the folder of them, that an argument names; none if it is a link. */
function pathOf(argument: string): string | undefined {
  const path = argument.startsWith('file://') ? fileURLToPath(argument) : argument
  const isLink = /:\/\/|weixin\.(qq|sogou)\.com\//.test(path)
  return isOnDisk(path) || (!isLink && /\.(html?|mht(ml)?|webarchive)$/i.test(path)) ? path : undefined
}

export function isOnDisk(path: string): boolean {
  try {
    return Boolean(statSync(path))
  } catch {
    return false
  }
}

async function linksIn(source: string): Promise<string[]> {
  let bytes: Uint8Array
  try {
    bytes = source === '-' ? await (await import('node:stream/consumers')).buffer(process.stdin) : readFileSync(source)
  } catch (error) {
    throw wrongCall(say('--from cannot read {} ({}).', source, messageOf(error)))
  }
  const links = valueOf<string[]>(await addon().findLinks(bytes))
  if (links.length === 0)
    throw wrongCall(
      say(
        'There are no links in {}. Plain text, CSV, Markdown and HTML are read; save a workbook or document as one of those.',
        source,
      ),
    )
  return links
}

export const caveatLines = (articles: SavedArticle[]): string[] =>
  articles.flatMap(article => caveats(article, say).map(caveat => say('note {}: {}', article.file, caveat)))

function resultLines(value: ScrapeValue, { preview, focus }: Parsed['values']): string[] {
  const matching = value.articles.filter(({ relevance }) => relevance)
  const matches = matching.map(({ file, excerpt }) => `${file}\n${excerpt.replace(/^(?=.)/gm, '  ')}\n`)
  // A person is told the folder, and needs no screenful of paths.
  const others = isTerminal(1) && isTerminal(2) ? [] : value.articles.filter(({ relevance }) => !relevance)
  if (focus && value.articles.length > 0 && matching.length === 0) tell(say('No sentence matches --focus.'))
  return [
    ...searchLines(value, say),
    ...(preview ? listedLines(value, say) : []),
    ...matches,
    ...new Set(others.map(({ file }) => file)),
  ]
}

function closingLines(value: ScrapeValue, outputDir: string): string[] {
  const { articles, lists, failures, pending, waitSeconds, advice } = value
  const onward = (): string =>
    waitSeconds
      ? say('Run the same command again in {} s to continue.', waitSeconds)
      : say('Run the same command again to continue.')
  const place = articles.length > 1 ? say('Folder: {}', outputDir) : articles[0] && say('File: {}', articles[0].file)
  return [
    ...caveatLines(articles),
    ...lists.flatMap(({ file }) => (file ? say('contents {}', file) : [])),
    [say('{}.', summary(value, say)), advice && say(advice), pending > 0 && onward()].filter(Boolean).join(' '),
    ...(isTerminal(2) ? [...(place ? [place] : []), ...failureLines(failures)] : []),
  ]
}

export async function scrapeCommand(args: string[], wantsHelp: boolean): Promise<number> {
  if (wantsHelp) print(help())
  else if (args.length === 0) tell(jobs())
  if (wantsHelp || args.length === 0) return wantsHelp ? 0 : 2
  const { values, positionals } = parse(args, FLAGS)
  // Excerpts are shown only in the JSON, and as matches.
  const scraper = new ScraperService<ScrapeValue>(
    values['json'] || values['focus'] ? values : { ...values, maxChars: 0 },
    'commandLine',
  )
  const paths = positionals.flatMap(argument => pathOf(argument) ?? [])
  const lists = paths.filter(isListOfLinks)
  const listed = await Promise.all([...lists, ...((values['from'] ?? []) as string[])].map(linksIn))
  const urls = [
    ...positionals.filter(argument => !pathOf(argument)),
    ...((values['urls'] ?? []) as string[]),
    ...listed.flat(),
  ]
  try {
    const call = { ...values, urls, pages: paths.filter(path => !lists.includes(path)) }
    const value = await withProgress(onProgress => scraper.scrape(call, { signal: interruption(), onProgress }))
    const lines = values['json'] ? [JSON.stringify(value, null, 2)] : resultLines(value, values)
    if (lines.length > 0) print(lines.join('\n'))
    tell(closingLines(value, String(values['outputDir'] ?? SCRAPE_SETTINGS.outputDir.default)).join('\n'))
    return value.failures.length > 0 ? 1 : 0
  } finally {
    scraper.close()
  }
}
