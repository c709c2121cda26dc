/** The `wechat_library` tool. */
import { ARGUMENTS, OUTPUTS } from '../generated/tables.js'
import type { Found, Hit, ShownValue } from '../generated/types.js'
import type { ScraperService } from '../services.js'
import { parametersOf } from '../table.js'
import type { Tool } from './definition.js'
import { inEnglish, type Say } from './say.js'
import { dated } from './scrape-text.js'

export const hitLines = ({ title, account, publishTime, file, excerpt }: Hit): string[] =>
  [`${dated(title, publishTime)}${account ? ` (${account})` : ''}`, file, excerpt].filter(Boolean)

export function foundSummary({ total, articles, chars, exported }: Found, say: Say = inEnglish): string {
  if (exported) return say('{} article(s) exported to {}', total, exported.file)
  if (chars !== undefined) return say('A saved article of {} characters', chars)
  if (total === 0) return say('No saved article matches. All words must occur as typed, so try fewer or shorter ones')
  return articles.length < total
    ? say('{} saved article(s), {} shown', total, articles.length)
    : say('{} saved article(s)', total)
}

function foundText(value: Found): string {
  const { advice, nextOffset, caution, articles } = value
  const { imagesMissing = 0, notes = [] } = value.exported ?? {}
  const lacks = imagesMissing > 0 && `It lacks ${imagesMissing} image(s).`
  const head = [
    `${foundSummary(value)}.`,
    lacks,
    ...notes,
    advice,
    nextOffset && `For more, call again with offset: ${nextOffset}.`,
  ]
  const hits = articles.map(hit => `\n${hitLines(hit).join('\n')}`)
  return `${[head.filter(Boolean).join(' '), ...(hits.length > 0 ? [caution] : []), ...hits].join('\n')}\n`
}

export function libraryTool(scraper: ScraperService<ShownValue>): Tool<Found> {
  return {
    name: 'wechat_library',
    description:
      'Search or list the WeChat articles that wechat_scrape has saved, offline: ranked hits with their matching sentences, or the newest. ' +
      'With file, read one from an offset on. With export, make a book of them.',
    parameters: parametersOf(ARGUMENTS.wechat_library),
    output: OUTPUTS.wechat_library,
    isReadOnly: false,
    isOffline: true,
    isConcurrencySafe: true,
    run: (args, options) => scraper.find(args, options),
    render: foundText,
    callTitle: ({ words, file, export: to }) =>
      to
        ? 'Export saved articles'
        : file
          ? 'Read a saved article'
          : `Find saved articles${words ? `: ${String(words).slice(0, 120)}` : ''}`,
    resultCard: value => ({ card: 'generic', title: foundSummary(value).split('. ')[0] ?? '' }),
  }
}
