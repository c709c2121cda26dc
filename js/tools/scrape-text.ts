/** The text of a `wechat_scrape` result, within a budget: failures and paths first, then what else fits. */
import type { Failure, Progress, SavedArticle, ScrapeValue } from '../types.js'
import { bytes, clip, fitLines, share } from './budget.js'
import { UNTRUSTED } from './definition.js'

/** An excerpt shorter than this tells nothing that the file name has not. */
const MIN_EXCERPT_BYTES = 150

export function summary({ articles, failures, pending, search }: ScrapeValue): string {
  const having = (status: string): number => articles.filter(article => article.status === status).length
  const counts = {
    saved: having('saved'),
    updated: having('updated'),
    'already saved': having('existing'),
    failed: failures.length,
    pending,
  }
  const parts = Object.entries(counts).flatMap(([label, count]) => (count > 0 ? [`${count} ${label}`] : []))
  if (search)
    parts.unshift(search.results.length > 0 ? `${search.results.length} search results` : 'The search found no results')
  return parts.join(', ') || 'No articles in the range asked for'
}

export function progressLine(event: Progress): string {
  switch (event.type) {
    case 'article':
      return `${event.status} ${event.file}`
    case 'failure':
      return `failed ${event.url}: ${event.message} [${event.code}]`
    case 'list':
      return `listed ${event.found}${event.total ? ` of ${event.total}` : ''}${event.title ? ` in ${event.title}` : ''}`
    case 'wait':
      return `waiting ${event.seconds} s before the next request`
  }
}

/** What a user should know about one saved file. */
export function caveats({ paidPreview, temporaryLink, keptFile, imageFailures = [] }: SavedArticle): string[] {
  const [first] = imageFailures
  return [
    paidPreview && 'paid article, preview only',
    temporaryLink && 'its link is temporary',
    keptFile && `the edited copy is kept at ${keptFile}`,
    first &&
      `${imageFailures.length} image(s) not saved and still linked remotely, such as ${first.url}: ${first.message}`,
  ].filter(caveat => typeof caveat === 'string')
}

export function searchLines({ search }: ScrapeValue): string[] {
  return (search?.results ?? []).map(({ title, account, publishTime, verified, snippet, url }, index) => {
    const facts = [account, verified && 'verified', publishTime?.slice(0, 10)].filter(Boolean).join(', ')
    return [`${index + 1}. ${title}${facts && ` (${facts})`}`, snippet, url].filter(Boolean).join('\n   ')
  })
}

/** Links that failed alike share one message. */
function failureLines(failures: Failure[]): string[] {
  const groups = new Map<string, string[]>()
  for (const { url, code, message } of failures) {
    const heading = `Failed [${code}]: ${message}`
    if (!groups.has(heading)) groups.set(heading, [])
    groups.get(heading)?.push(`- ${url}`)
  }
  return [...groups].flatMap(([heading, urls]) => [heading, ...urls])
}

/** The short form names the folder once, and leaves what was saved before to the end, where a cut would fall. */
function fileLines(articles: SavedArticle[], short: boolean): string[] {
  if (!short) return articles.map(article => [`${article.status}: ${article.file}`, ...caveats(article)].join('; '))
  const folder = articles
    .map(({ file }) => file.replace(/[^\\/]*$/, ''))
    .reduce((a, b) => (b.length < a.length ? b : a), articles[0]?.file ?? '')
  return (['saved', 'updated', 'existing'] as const).flatMap(status => {
    const name = (article: SavedArticle): string =>
      article.file.replace(folder, '') +
      (article.paidPreview ? ' (preview)' : '') +
      (article.imageFailures ? ' (images missing)' : '')
    const names = articles.filter(article => article.status === status).map(name)
    return names.length > 0 ? [`${status}, in ${folder}`, ...names] : []
  })
}

function essentials(value: ScrapeValue, maxBytes: number): string {
  const onward =
    value.pending > 0
      ? 'Repeat this same call to continue with the pending ones.'
      : value.lists.length > 0
        ? 'Nothing is pending.'
        : ''
  const opening = [
    `${summary(value)}. ${value.advice ?? onward}`.trim(),
    UNTRUSTED,
    ...value.lists.map(
      ({ title, url, total, links, file }) =>
        `List ${title ?? ''} ${url}: ${links.length}${total ? ` of ${total}` : ''} links read${file ? `; contents page: ${file}` : ''}`,
    ),
    ...failureLines(value.failures),
  ]
  const full = [...opening, ...fileLines(value.articles, false)]
  return fitLines(
    bytes(full.join('\n')) < maxBytes ? full : [...opening, ...fileLines(value.articles, true)],
    maxBytes,
    ' The files are saved all the same.',
  )
}

/** One article's section in at most `room` bytes, and how much of its excerpt that shows. */
function section(article: SavedArticle, room: number): { text: string; excerpt: string } {
  const { title, account, author, publishTime, resolvedUrl, url, removedBlocks, chars, relevance } = article
  const facts = [
    account,
    author,
    publishTime,
    resolvedUrl ?? url,
    removedBlocks > 0 && `${removedBlocks} promotional blocks removed`,
  ]
  const head = `\n# ${title}\n${facts.filter(Boolean).join(' | ')}\n\n`
  const clippedNote = `\n[${relevance === undefined ? 'Excerpt clipped' : 'Excerpt clipped to the matching sentences'}; the file has all ${chars} characters.]\n`
  const unseen = article.images.filter(image => !article.excerpt.includes(image))
  const imageLines = unseen.length > 0 ? ['Images:', ...unseen] : []
  const forText = room - bytes(head + clippedNote)
  const images = fitLines(imageLines, Math.max(forText / 5, forText - bytes(article.excerpt)))
  const excerpt = clip(article.excerpt, forText - bytes(images))
  if (forText < 0 || (excerpt !== article.excerpt && bytes(excerpt) < MIN_EXCERPT_BYTES))
    return { text: '', excerpt: '' }
  return {
    text: head + excerpt + (article.clipped || excerpt !== article.excerpt ? clippedNote : '\n') + images,
    excerpt,
  }
}

/** The articles that get a section: with `focus` the best matches first, and otherwise not those that a list merely repeats. */
function featured({ articles, lists }: ScrapeValue): SavedArticle[] {
  const isNews = (article: SavedArticle): boolean =>
    article.relevance !== undefined || article.status !== 'existing' || lists.length === 0
  return articles
    .filter(article => article.excerpt !== '' && isNews(article))
    .sort((a, b) => (b.relevance ?? 0) - (a.relevance ?? 0))
}

/** The text, and the value with its excerpts cut to what fits. */
export function layOut(value: ScrapeValue, maxBytes: number): { text: string; value: ScrapeValue } {
  const omission = 'Excerpts that are not shown were clipped to fit; read the files.\n'
  let text = essentials(value, maxBytes - bytes(omission))
  const room = (): number => maxBytes - bytes(omission) - bytes(text)
  text += fitLines(searchLines(value), value.articles.length > 0 ? room() / 2 : room())

  const articles = featured(value)
  const reported = new Set([...value.articles, ...value.failures].map(({ url }) => url))
  const unfetched = value.lists.flatMap(list => list.links).filter(link => !reported.has(link))
  const links = fitLines(
    unfetched.length > 0 ? ['\nListed but not fetched in this call:', ...unfetched] : [],
    Math.min(room() / 10, 3000),
  )
  let left = room() - bytes(links)
  const shares = share(
    articles.map(article => bytes(section(article, left).text) + 100),
    left,
  )
  const shown = new Map<SavedArticle, string>()
  articles.forEach((article, index) => {
    const part = section(article, article.relevance === undefined ? (shares[index] ?? 0) : left)
    text += part.text
    left -= bytes(part.text)
    shown.set(article, part.excerpt)
  })
  const fitted = value.articles.map(article => {
    const excerpt = shown.get(article) ?? article.excerpt
    return { ...article, excerpt, clipped: article.clipped || excerpt !== article.excerpt }
  })
  const lacksExcerpt = fitted.some(article => article.excerpt === '' && article.clipped && article.relevance !== 0)
  return { text: text + links + (lacksExcerpt ? omission : ''), value: { ...value, articles: fitted } }
}
