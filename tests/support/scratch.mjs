import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { parse } from 'yaml'

const made = []
process.on('exit', () => made.forEach(folder => rmSync(folder, { recursive: true, force: true })))

/** An empty folder that is removed at exit. */
export function scratch(parent = tmpdir()) {
  made.push(realpathSync(mkdtempSync(join(parent, 'wechat-test-'))))
  return made.at(-1)
}

export const articlesIn = folder =>
  existsSync(folder)
    ? readdirSync(folder)
        .filter(name => name.endsWith('.md'))
        .sort()
    : []

/** A saved file, read with a YAML parser that is not ours. */
export function readArticle(path) {
  const [, frontMatter, body] = /^---\n(.*?)\n---\n\n(.*)$/s.exec(readFileSync(path, 'utf8'))
  return { ...parse(frontMatter), body }
}

/** The Markdown files in a folder and below it, by their paths from there. */
export const filesBelow = folder =>
  readdirSync(folder, { recursive: true })
    .filter(path => path.endsWith('.md'))
    .sort()

/** The JSON of each kept source, unpacked as the manual says. */
export function sourcesIn(folder) {
  const sources = join(folder, '.wechat-scrape', 'sources')
  const unpacked = name => String(gunzipSync(Buffer.from(readFileSync(join(sources, name), 'utf8'), 'base64')))
  return readdirSync(sources).map(unpacked)
}

/** The text of every file below a folder, hidden and packed ones included. */
export function everythingIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())
  const texts = files.map(entry => entry.name + readFileSync(join(entry.parentPath, entry.name), 'utf8'))
  return [...texts, ...(existsSync(join(folder, '.wechat-scrape', 'sources')) ? sourcesIn(folder) : [])].join('\n')
}

/** Waits for something that another process brings about. */
export async function until(condition, pauseMs = 10) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries * pauseMs > 30_000) throw new Error(`never happened: ${condition}`)
    await new Promise(resolve => setTimeout(resolve, pauseMs))
  }
}

/** A seeded source of numbers in [0, 1). */
export const seeded = seed => () => (seed = (seed * 48271) % 2147483647) / 2147483647
