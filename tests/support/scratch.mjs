import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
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

/** The text of every file below a folder, hidden ones included. */
export function everythingIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())
  return files.map(entry => entry.name + readFileSync(join(entry.parentPath, entry.name), 'utf8')).join('\n')
}

/** Waits for something that another process brings about. */
export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 3000) throw new Error(`never happened: ${condition}`)
    await new Promise(resolve => setTimeout(resolve, 10))
  }
}

/** A seeded source of numbers in [0, 1). */
export const seeded = seed => () => (seed = (seed * 48271) % 2147483647) / 2147483647
