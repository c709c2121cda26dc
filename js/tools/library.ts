/** The `wechat_library` tool. */
import { ARGUMENTS, OUTPUTS } from '../generated/tables.js'
import type { Found, Hit, ShownValue } from '../generated/types.js'
import type { ScraperService } from '../services.js'
import { parametersOf } from '../table.js'
import type { Tool } from './definition.js'
import { dated } from './scrape-text.js'

export const hitLines = ({ title, account, publishTime, file, excerpt }: Hit): string[] =>
  [`${dated(title, publishTime)}${account ? ` (${account})` : ''}`, file, excerpt].filter(Boolean)

export function foundSummary({ total, articles, chars }: Found): string {
  if (chars !== undefined) return `A saved article of ${chars} characters`
  if (total === 0) return 'No saved article matches. All words must occur as typed, so try fewer or shorter ones'
  return `${total} saved article(s)${articles.length < total ? `, ${articles.length} shown` : ''}`
}

function foundText(value: Found): string {
  const { advice, nextOffset, caution, articles } = value
  const head = [`${foundSummary(value)}.`, advice, nextOffset && `For more, call again with offset: ${nextOffset}.`]
  const hits = articles.map(hit => `\n${hitLines(hit).join('\n')}`)
  return `${[head.filter(Boolean).join(' '), ...(hits.length > 0 ? [caution] : []), ...hits].join('\n')}\n`
}

export function libraryTool(scraper: ScraperService<ShownValue>): Tool<Found> {
  return {
    name: 'wechat_library',
    description:
      'Search or list the WeChat articles that wechat_scrape has saved, offline: ranked hits with their matching sentences. ' +
      'With file, read one from an offset on.',
    parameters: parametersOf(ARGUMENTS.wechat_library),
    output: OUTPUTS.wechat_library,
    isReadOnly: true,
    isOffline: true,
    isConcurrencySafe: true,
    run: (args, options) => scraper.find(args, options),
    render: foundText,
    callTitle: ({ words, file }) =>
      file ? 'Read a saved article' : `Find saved articles${words ? `: ${String(words).slice(0, 120)}` : ''}`,
    resultCard: value => ({ card: 'generic', title: foundSummary(value).split('.')[0] ?? '' }),
  }
}
