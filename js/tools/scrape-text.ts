/** The words for a `wechat_scrape` result. The core has already laid the value out, and the text shows all of it that a reader needs. */
import type { Failure, ListedArticle, ListReport, Progress, ShownArticle, ShownValue } from '../generated/types.js'
import { inEnglish, type Say } from './say.js'

export const dated = (title: string | undefined, publishTime: string | undefined): string =>
  [publishTime?.slice(0, 10), title].filter(Boolean).join(' ')

/** By its title and date where it has them: a link is 200 characters that tell less. */
export const nameOf = ({ title, publishTime, url }: Failure | ListedArticle): string => dated(title ?? url, publishTime)

export function summary({ counts, pending, search, listed }: ShownValue, say: Say = inEnglish): string {
  const previewed = listed?.filter(({ saved }) => saved !== undefined).length ?? 0
  const { saved, updated, existing, failed } = counts
  const parts = [
    search &&
      (search.results.length > 0
        ? say('{} search results', search.results.length)
        : say('The search found no results')),
    saved && say('{} saved', saved),
    updated && say('{} updated', updated),
    existing && say('{} already saved', existing),
    previewed && say('{} listed', previewed),
    failed && say('{} failed', failed),
    pending && say('{} pending', pending),
  ]
  return parts.filter(Boolean).join(say(', ')) || say('No articles in the range asked for')
}

export function progressLine(event: Exclude<Progress, { type: 'next' }>, say: Say = inEnglish): string {
  switch (event.type) {
    case 'article':
      return {
        saved: say('saved {}', event.file),
        updated: say('updated {}', event.file),
        existing: say('existing {}', event.file),
      }[event.status]
    case 'failure':
      return say('failed {}: {} [{}]', nameOf(event), say(event.message), event.code)
    case 'list': {
      const found = event.total ? say('{} of {}', event.found, event.total) : event.found
      return event.title ? say('listed {} in {}', found, event.title) : say('listed {}', found)
    }
    case 'wait':
      return say('waiting {} s before the next request', event.seconds)
  }
}

/** What a user should know about one saved file. */
export function caveats(article: ShownArticle, say: Say = inEnglish): string[] {
  const { paidPreview, temporaryLink, keptFile, imagesMissing, imageFailures, mediaMissing, mediaFailures } = article
  const lack = (first: Failure | undefined): string =>
    first ? say('not saved: {}', say(first.message)) : say('pending')
  return [
    paidPreview && say('paid article, preview only'),
    temporaryLink && say('its link is temporary'),
    keptFile && say('your copy is kept at {}', keptFile),
    imagesMissing && say('{} image(s) {}', imagesMissing, lack(imageFailures?.[0])),
    mediaMissing && say('{} audio or video file(s) {}', mediaMissing, lack(mediaFailures?.[0])),
  ].filter(caveat => typeof caveat === 'string')
}

export function searchLines({ search }: ShownValue, say: Say = inEnglish): string[] {
  return (search?.results ?? []).map(({ title, account, publishTime, verified, saved, snippet, url }, index) => {
    const facts = [account, verified && say('verified'), publishTime?.slice(0, 10), saved && say('saved')]
      .filter(Boolean)
      .join(', ')
    return [`${index + 1}. ${title}${facts && ` (${facts})`}`, snippet, url].filter(Boolean).join('\n   ')
  })
}

export const listedLines = ({ listed = [] }: ShownValue, say: Say = inEnglish): string[] =>
  listed.map(item => `${nameOf(item)}${item.saved ? ` (${say('saved')})` : ''}`)

function onward({ next, waitSeconds, lists, pending }: ShownValue): string {
  if (next) return `To go on, ${waitSeconds ? `wait ${waitSeconds} s, then ` : ''}call again with next: "${next}".`
  if (waitSeconds) return `Requests are held back for ${waitSeconds} s more.`
  return lists.length > 0 && pending === 0 ? 'Nothing is pending.' : ''
}

const listLine = ({ title, url, found, total, file }: ListReport): string =>
  `List ${title ?? url}: ${found}${total ? ` of ${total}` : ''} links read${file ? `; contents page: ${file}` : ''}`

/** Links that failed alike share one message. */
function failureLines(failures: Failure[]): string[] {
  const groups = new Map<string, string[]>()
  for (const failure of failures) {
    const heading = `Failed [${failure.code}]: ${failure.message}`
    if (!groups.has(heading)) groups.set(heading, [])
    groups.get(heading)?.push(`- ${nameOf(failure)}`)
  }
  return [...groups].flatMap(([heading, names]) => [heading, ...names])
}

/** An article with an excerpt is named by its whole path, for reading on. The others share a line that names their folder. */
function fileLines(articles: ShownArticle[]): string[] {
  const [lines, groups] = [[] as string[], new Map<string, string[]>()]
  for (const article of articles) {
    const [folder] = /^.*[\\/]/.exec(article.file) ?? ['']
    const heading = `${article.status}, in ${folder}`
    if (article.excerpt || articles.length === 1)
      lines.push([`${article.status}: ${article.file}`, ...caveats(article)].join('; '))
    else
      groups.set(heading, [
        ...(groups.get(heading) ?? []),
        [article.file.slice(folder.length), ...caveats(article)].join('; '),
      ])
  }
  return [...lines, ...[...groups].flatMap(([heading, names]) => [heading, ...names])]
}

function section(article: ShownArticle): string[] {
  const {
    title,
    account,
    author,
    publishTime,
    resolvedUrl,
    url,
    removedBlocks,
    chars,
    relevance,
    images = [],
  } = article
  if (!article.excerpt) return []
  const facts = [
    account,
    author,
    publishTime,
    resolvedUrl ?? url,
    removedBlocks && `${removedBlocks} promotional blocks removed`,
  ]
  const clipped = `[Excerpt clipped${relevance === undefined ? '' : ' to the matching sentences'}; the file has all ${chars} characters.]`
  return [
    `\n# ${title}\n${facts.filter(Boolean).join(' | ')}\n`,
    article.excerpt,
    ...(article.clipped ? [clipped] : []),
    ...(images.length > 0 ? ['Images, in order:', ...images] : []),
  ]
}

export function resultText(value: ShownValue): string {
  const { advice, caution, omitted, moreFiles, listed } = value
  const lines = [
    [`${summary(value)}.`, advice, onward(value)].filter(Boolean).join(' '),
    caution,
    omitted && `${omitted} more entries are left out to fit the result; what is saved is in the folder all the same.`,
    ...value.lists.map(listLine),
    ...failureLines(value.failures),
    ...fileLines(value.articles),
    ...(moreFiles ? [`also written, in ${moreFiles.folder}`, ...moreFiles.names] : []),
    ...searchLines(value),
    ...value.articles.flatMap(section),
    listed?.some(({ saved }) => saved === undefined) && '\nAmong the pending:',
    ...listedLines(value),
  ]
  return `${lines.filter(Boolean).join('\n')}\n`
}
