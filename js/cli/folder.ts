/** The commands that work on a saved folder: `find`, `update`, `rebuild` and `export`. */
import { resolve } from 'node:path'
import { EXPORT_ARGUMENTS, FIND_ARGUMENTS, REBUILD_ARGUMENTS, UPDATE_ARGUMENTS } from '../generated/tables.js'
import type { RebuiltArticle, ScrapeValue } from '../generated/types.js'
import { ScraperService } from '../services.js'
import type { Table } from '../table.js'
import { foundSummary, hitLines } from '../tools/library.js'
import { dated } from '../tools/scrape-text.js'
import { helpPage, parse, type Parsed, wrongCall } from './flags.js'
import { say } from './language.js'
import { failureLines, withProgress } from './progress.js'
import { caveatLines, isOnDisk, JSON_FLAG, SETTING_FLAGS } from './scrape.js'
import { interruption, isTerminal, print, tell } from './terminal.js'

interface Command<Value> {
  usage(): string
  about(): string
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
      print(helpPage(about(), usage(), { ...options, ...JSON_FLAG, ...shown }))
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

const wordsOf = ({ values }: Parsed, typed: string[]): string => [values['words'] ?? [], typed].flat().join(' ')
const wholePath = (file: string): string => (isOnDisk(file) ? resolve(file) : file)

const find = command({
  usage: () => say('find [options] [words…]'),
  about: () => say('Searches or lists the saved articles, with no request.'),
  options: FIND_ARGUMENTS,
  settings: ['outputDir'],
  run: (scraper, given) => scraper.find({ ...given.values, words: wordsOf(given, given.positionals) }),
  lines: ({ articles }) => articles.map(hit => `${hitLines(hit).join('\n  ')}\n`),
  notes: value => [
    value.advice && say(value.advice),
    [
      say('{}.', foundSummary(value, say)),
      value.nextOffset && say('For more, give --offset {} or a higher --limit.', value.nextOffset),
    ]
      .filter(Boolean)
      .join(' '),
  ],
})

const update = command({
  usage: () => say('update [options]'),
  about: () =>
    say('Fetches what is new in the albums and feeds that the folder has been given. It takes every setting.'),
  options: UPDATE_ARGUMENTS,
  settings: ['outputDir', 'saveImages', 'allowHosts', 'proxy'],
  run(scraper, { values, positionals }) {
    if (positionals.length > 0) throw wrongCall(say('update takes only options. To follow a link, save it once.'))
    // A scheduled job's log gets only what went wrong.
    return withProgress(onProgress => scraper.update(values, { signal: interruption(), onProgress }), ['failure'])
  },
  lines: ({ news }) =>
    news.flatMap(({ title, url, articles }) => [
      say('{}: {} new', title ?? url, articles.length),
      ...articles.map(article => `  ${dated(article.title, article.publishTime)}`),
    ]),
  notes: ({ articles, news, lists, counts, pending, failures, advice }) => [
    ...caveatLines(articles),
    ...(isTerminal(2) ? failureLines(failures) : []),
    news.length === 0 && pending === 0 && lists.length > 0 && say('Nothing new in {} list(s).', lists.length),
    counts.updated > 0 && say('{} saved article(s) fetched again.', counts.updated),
    pending > 0 && `${say('{}.', say('{} pending', pending))} ${say('Run the same command again to continue.')}`,
    advice && say(advice),
  ],
})

function changeLines({ file, movedFrom, updated, leftInPlace, removed, gains, losses }: RebuiltArticle): string[] {
  const details = [
    ...(removed ?? []).map(
      ({ rule, text, urls }) => `  ${say('filtered out [{}] {}', rule, text || (urls?.[0] ?? ''))}`,
    ),
    ...(gains ?? []).map(line => `  + ${line}`),
    ...(losses ?? []).map(line => `  - ${line}`),
  ]
  const status =
    (movedFrom && say('moved {} -> {}', movedFrom, file)) ||
    (updated && say('updated {}', file)) ||
    (leftInPlace && say('left in place {}', file)) ||
    (details.length > 0 && say('unchanged {}', file))
  return status ? [status, ...details] : []
}

const rebuild = command({
  usage: () => say('rebuild [options] [file…]'),
  about: () =>
    say(
      "Converts the saved articles again, and moves them into the folder's layout, with no request. An edited body is never replaced.",
    ),
  options: { preview: REBUILD_ARGUMENTS.preview },
  settings: ['outputDir', 'fileName', 'imageList', 'fileNameMaxChars', 'filterAds', 'promoMaxChars', 'promoPatterns'],
  run: (scraper, { values, positionals }) =>
    scraper.rebuild({ ...values, files: positionals.map(wholePath) }, { signal: interruption() }),
  lines: ({ articles }) => articles.flatMap(changeLines),
  notes({ total, articles, failures, advice }, { values }) {
    const [updated, moved] = [articles.filter(one => one.updated), articles.filter(one => one.movedFrom)]
    const counts = say(
      '{} article(s): {} updated, {} moved, {} failed.',
      total,
      updated.length,
      moved.length,
      failures.length,
    )
    return [
      ...failures.map(({ file, code, message }) => say('failed {}: {} [{}]', file, say(message), code)),
      total > 0 && (values['preview'] ? `${counts} ${say('This was a preview; nothing was written.')}` : counts),
      advice && say(advice),
    ]
  },
})

const { files: _, ...EXPORT_OPTIONS } = EXPORT_ARGUMENTS
const isArticle = (typed: string): boolean => /.\.md$/i.test(typed)

const exportCommand = command({
  usage: () => say('export --to FILE [options] [words… | file.md…]'),
  about: () => say('Makes one file of the saved articles, or of some, oldest first, with no request.'),
  options: EXPORT_OPTIONS,
  settings: ['outputDir', 'browserPath'],
  run(scraper, given) {
    const words = wordsOf(
      given,
      given.positionals.filter(typed => !isArticle(typed)),
    )
    const files = given.positionals.filter(isArticle).map(wholePath)
    return scraper.export({ ...given.values, words, files }, { signal: interruption() })
  },
  lines: ({ file }) => (isTerminal(1) && isTerminal(2) ? [] : [file]),
  notes: ({ file, total, imagesMissing, notes }) => [
    ...notes.map(note => say(note)),
    imagesMissing > 0 &&
      say(
        'It lacks {} image(s), each named where it would stand. Give their articles again to store them.',
        imagesMissing,
      ),
    say('{} article(s) exported to {}', total, file),
  ],
})

export const COMMANDS = { find, update, rebuild, export: exportCommand }
