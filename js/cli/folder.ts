/** The commands that work on a saved folder: `find`, `update` and `rebuild`. */
import { resolve } from 'node:path'
import { ARGUMENTS, REBUILD_ARGUMENTS, UPDATE_ARGUMENTS } from '../generated/tables.js'
import type { Progress, RebuiltArticle, ScrapeValue } from '../generated/types.js'
import { ScraperService } from '../services.js'
import type { Table } from '../table.js'
import { foundSummary, hitLines } from '../tools/library.js'
import { caveats, dated, progressLine } from '../tools/scrape-text.js'
import { describe, parse, type Parsed, wrongCall } from './flags.js'
import { isOnDisk, JSON_FLAG, SETTING_FLAGS } from './scrape.js'
import { interruption, isTerminal, print, tell } from './terminal.js'

interface Command<Value> {
  usage: string
  about: string
  options: Table
  /** Those that the help shows. All are accepted, so that one set of flags serves every command. */
  settings: string[]
  run(scraper: ScraperService<ScrapeValue>, given: Parsed): Promise<Value>
  /** For stdout. */
  lines(value: Value): string[]
  /** For stderr. */
  notes(value: Value, given: Parsed): (string | undefined | false)[]
}

const command =
  <Value extends object>({ usage, about, options, settings, run, lines, notes }: Command<Value>) =>
  async (args: string[], wantsHelp: boolean): Promise<number> => {
    if (wantsHelp) {
      const shown = Object.fromEntries(Object.entries(SETTING_FLAGS).filter(([name]) => settings.includes(name)))
      print(
        `${about}\n\nUsage\n  wechat-scrape ${usage}\n\nOptions\n${describe({ ...options, ...JSON_FLAG, ...shown })}`,
      )
      return 0
    }
    const given = parse(args, { ...options, ...JSON_FLAG, ...SETTING_FLAGS })
    const scraper = new ScraperService<ScrapeValue>({ ...given.values, maxChars: 0 }, 'commandLine')
    try {
      const value = await run(scraper, given)
      const shown = given.values['json'] ? [JSON.stringify(value, null, 2)] : lines(value)
      if (shown.length > 0) print(shown.join('\n'))
      for (const note of notes(value, given)) if (note) tell(note)
      return 'failures' in value && Array.isArray(value.failures) && value.failures.length > 0 ? 1 : 0
    } finally {
      scraper.close()
    }
  }

export const find = command({
  usage: 'find [options] [words…]',
  about: 'Searches or lists the saved articles, with no request.',
  options: ARGUMENTS.wechat_library,
  settings: ['outputDir'],
  run: (scraper, { values, positionals }) =>
    scraper.find({ ...values, words: [values['words'] ?? [], positionals].flat().join(' ') }),
  lines: ({ articles }) => articles.map(hit => `${hitLines(hit).join('\n  ')}\n`),
  notes: value => [
    value.advice,
    `${foundSummary(value)}.${value.nextOffset ? ` For more, give --offset ${value.nextOffset} or a higher --limit.` : ''}`,
  ],
})

export const update = command({
  usage: 'update [options]',
  about:
    'Fetches what is new in every album and feed that the folder has been given, and prints just that.\nIt also takes every setting of the main command.',
  options: UPDATE_ARGUMENTS,
  settings: ['outputDir', 'saveImages', 'allowHosts', 'proxy'],
  run(scraper, { values, positionals }) {
    if (positionals.length > 0) throw wrongCall('update takes only options. To follow a link, save it once.')
    // A scheduled job's log gets only what went wrong.
    const onProgress = (event: Progress): void => {
      if (event.type === 'failure' || isTerminal(2)) tell(progressLine(event))
    }
    return scraper.update(values, { signal: interruption(), onProgress })
  },
  lines: ({ news }) =>
    news.flatMap(({ title, url, articles }) => [
      `${title ?? url}: ${articles.length} new`,
      ...articles.map(article => `  ${dated(article.title, article.publishTime)}`),
    ]),
  notes: ({ articles, news, lists, counts, pending, advice }) => [
    ...articles.flatMap(article => caveats(article).map(caveat => `note ${article.file}: ${caveat}`)),
    news.length === 0 && pending === 0 && lists.length > 0 && `Nothing new in ${lists.length} list(s).`,
    counts.updated > 0 && `${counts.updated} saved article(s) fetched again.`,
    pending > 0 && `${pending} pending. Run the same command again to continue.`,
    advice,
  ],
})

function changeLines({ file, movedFrom, updated, leftInPlace, removed, gains, losses }: RebuiltArticle): string[] {
  const details = [
    ...(removed ?? []).map(({ rule, text, urls }) => `  filtered out [${rule}] ${text || (urls?.[0] ?? '')}`),
    ...(gains ?? []).map(line => `  + ${line}`),
    ...(losses ?? []).map(line => `  - ${line}`),
  ]
  const status = (updated && 'updated') || (leftInPlace && 'left in place') || (details.length > 0 && 'unchanged')
  return [movedFrom ? `moved ${movedFrom} -> ${file}` : status && `${status} ${file}`, ...details].filter(
    line => typeof line === 'string',
  )
}

export const rebuild = command({
  usage: 'rebuild [options] [file…]',
  about:
    "Converts the saved articles again from their kept sources, and moves them into the folder's layout, with no request.\nAn edited body is never replaced.",
  options: { preview: REBUILD_ARGUMENTS.preview },
  settings: ['outputDir', 'fileName', 'imageList', 'fileNameMaxChars', 'filterAds', 'promoMaxChars', 'promoPatterns'],
  run(scraper, { values, positionals }) {
    const files = positionals.map(file => (isOnDisk(file) ? resolve(file) : file))
    return scraper.rebuild({ ...values, files }, { signal: interruption() })
  },
  lines: ({ articles }) => articles.flatMap(changeLines),
  notes({ total, articles, failures, advice }, { values }) {
    const [updated, moved] = [articles.filter(one => one.updated), articles.filter(one => one.movedFrom)]
    const counts = `${updated.length} updated, ${moved.length} moved, ${failures.length} failed`
    return [
      ...failures.map(({ file, code, message }) => `failed ${file}: ${message} [${code}]`),
      total > 0 &&
        `${total} article(s): ${counts}.${values['preview'] ? ' This was a preview; nothing was written.' : ''}`,
      advice,
    ]
  },
})
