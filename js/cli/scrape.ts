/** The main command: links, saved pages or a search in, files out. */
import { readFileSync, statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { addon, valueOf } from '../addon.js'
import { messageOf } from '../error.js'
import { ARGUMENTS, SCRAPE_SETTINGS, SCRAPE_SETTINGS_AT_COMMAND_LINE } from '../generated/tables.js'
import type { ScrapeValue } from '../generated/types.js'
import { ScraperService } from '../services.js'
import { offered, type Table } from '../table.js'
import { caveats, listedLines, progressLine, searchLines, summary } from '../tools/scrape-text.js'
import { WEB_TOOL_NAMES } from '../tools/web.js'
import { describe, parse, wrongCall } from './flags.js'
import { interruption, isTerminal, print, tell } from './terminal.js'

export const JSON_FLAG: Table = { json: { type: 'boolean', about: 'Print the whole result as JSON' } }
const OPTIONS: Table = {
  from: { type: 'array', about: 'A text file to take links from; - is standard input' },
  ...JSON_FLAG,
  ...offered(ARGUMENTS.wechat_scrape),
}
export const SETTING_FLAGS: Table = { ...SCRAPE_SETTINGS, ...SCRAPE_SETTINGS_AT_COMMAND_LINE }
export const FLAGS: Table = { ...OPTIONS, ...SETTING_FLAGS }

const help = (): string => `Saves WeChat official-account (微信公众号) articles as Markdown.

Usage
  wechat-scrape [options] <link | saved-page.html | folder of saved pages>…
  wechat-scrape [options] --from links.txt
  wechat-scrape [options] --query "关键词" [--search-scrape-top 3]
  wechat-scrape find [words…]         search or list the saved articles
  wechat-scrape update                fetch what is new in the folder's albums and feeds
  wechat-scrape rebuild [file…]       convert or arrange the saved articles again, offline
  wechat-scrape mcp                   serve the tools over MCP
  wechat-scrape <tool> <link>         read any web page:
                                      ${WEB_TOOL_NAMES.join(' ').replaceAll('_', '-')}

Each command has its own --help.
Put a link in quotes if it has & in it. Saved articles are not fetched again, so repeat a
command to continue it. File paths go to stdout and progress to stderr.
Exit status: 0, 1 if any link failed, 2 for a wrong call.

Options
${describe(OPTIONS)}

Settings
${describe(SETTING_FLAGS)}`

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
    throw wrongCall(`--from cannot read ${source} (${messageOf(error)}).`)
  }
  const links = valueOf<string[]>(await addon().findLinks(bytes))
  if (links.length === 0)
    throw wrongCall(
      `--from found no links in ${source}. It reads plain text, CSV, Markdown and HTML; save a workbook or document as one of those.`,
    )
  return links
}

function report(value: ScrapeValue, asJson: boolean, isPreview: boolean): void {
  // On a terminal the progress lines have just shown them.
  const paths = isTerminal(1) && isTerminal(2) ? [] : value.articles.map(article => article.file)
  const lines = asJson
    ? [JSON.stringify(value, null, 2)]
    : [...searchLines(value), ...(isPreview ? listedLines(value) : []), ...new Set(paths)]
  if (lines.length > 0) print(lines.join('\n'))
  for (const article of value.articles) caveats(article).forEach(caveat => tell(`note ${article.file}: ${caveat}`))
  for (const { file } of value.lists) if (file) tell(`contents ${file}`)
  const onward =
    value.pending > 0 &&
    `Run the same command again${value.waitSeconds ? ` in ${value.waitSeconds} s` : ''} to continue.`
  tell([`${summary(value)}.`, value.advice, onward].filter(Boolean).join(' '))
}

export async function scrapeCommand(args: string[], wantsHelp: boolean): Promise<number> {
  if (wantsHelp || args.length === 0) {
    ;(wantsHelp ? print : tell)(help())
    return wantsHelp ? 0 : 2
  }
  const { values, positionals } = parse(args, FLAGS)
  const asJson = values['json'] === true
  // Excerpts are shown only in the JSON.
  const scraper = new ScraperService<ScrapeValue>(asJson ? values : { ...values, maxChars: 0 }, 'commandLine')
  const named = positionals.map(argument => ({ argument, path: pathOf(argument) }))
  const listed = await Promise.all(((values['from'] ?? []) as string[]).map(linksIn))
  const urls = [
    ...named.filter(({ path }) => !path).map(({ argument }) => argument),
    ...((values['urls'] ?? []) as string[]),
    ...listed.flat(),
  ]
  try {
    const call = { ...values, urls, pages: named.flatMap(({ path }) => path ?? []) }
    const value = await scraper.scrape(call, { signal: interruption(), onProgress: event => tell(progressLine(event)) })
    report(value, asJson, values['preview'] === true)
    return value.failures.length > 0 ? 1 : 0
  } finally {
    scraper.close()
  }
}
