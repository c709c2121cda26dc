/** The words for a `wechat_scrape` result. The core has already laid the value out, and the text shows all of it that a reader needs. */
import type { Failure, ListedArticle, ListReport, Progress, ShownArticle, ShownValue } from '../generated/types.js'

export const dated = (title: string | undefined, publishTime: string | undefined): string =>
  [publishTime?.slice(0, 10), title].filter(Boolean).join(' ')

/** By its title and date where it has them: a link is 200 characters that tell less. */
const nameOf = ({ title, publishTime, url }: Failure | ListedArticle): string => dated(title ?? url, publishTime)

export function summary({ counts, pending, search, listed }: ShownValue): string {
  const previewed = listed?.filter(({ saved }) => saved !== undefined).length ?? 0
  const { saved, updated, existing, failed } = counts
  const numbers = { saved, updated, 'already saved': existing, listed: previewed, failed, pending }
  const parts = Object.entries(numbers).flatMap(([label, count]) => (count > 0 ? [`${count} ${label}`] : []))
  if (search)
    parts.unshift(search.results.length > 0 ? `${search.results.length} search results` : 'The search found no results')
  return parts.join(', ') || 'No articles in the range asked for'
}

export function progressLine(event: Progress): string {
  switch (event.type) {
    case 'article':
      return `${event.status} ${event.file}`
    case 'failure':
      return `failed ${nameOf(event)}: ${event.message} [${event.code}]`
    case 'list':
      return `listed ${event.found}${event.total ? ` of ${event.total}` : ''}${event.title ? ` in ${event.title}` : ''}`
    case 'wait':
      return `waiting ${event.seconds} s before the next request`
  }
}

/** What a user should know about one saved file. */
export function caveats(article: ShownArticle): string[] {
  const { paidPreview, temporaryLink, keptFile, imagesMissing, imageFailures, mediaMissing, mediaFailures } = article
  const lack = (first: Failure | undefined): string => (first ? `not saved: ${first.message}` : 'pending')
  return [
    paidPreview && 'paid article, preview only',
    temporaryLink && 'its link is temporary',
    keptFile && `your copy is kept at ${keptFile}`,
    imagesMissing && `${imagesMissing} image(s) ${lack(imageFailures?.[0])}`,
    mediaMissing && `${mediaMissing} audio or video file(s) ${lack(mediaFailures?.[0])}`,
  ].filter(caveat => typeof caveat === 'string')
}

export function searchLines({ search }: ShownValue): string[] {
  return (search?.results ?? []).map(({ title, account, publishTime, verified, saved, snippet, url }, index) => {
    const facts = [account, verified && 'verified', publishTime?.slice(0, 10), saved && 'saved']
      .filter(Boolean)
      .join(', ')
    return [`${index + 1}. ${title}${facts && ` (${facts})`}`, snippet, url].filter(Boolean).join('\n   ')
  })
}

export const listedLines = ({ listed = [] }: ShownValue): string[] =>
  listed.map(item => `${nameOf(item)}${item.saved ? ' (saved)' : ''}`)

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
