// The ways in that users take: dsh's services, the command line and the library.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import FsLocal from '@deepseek-ai/dsh-fs-local'
import FsSandbox from '@deepseek-ai/dsh-fs-sandbox'
import SandboxPolicy from '@deepseek-ai/dsh-sandbox-policy'
import { Session } from '@deepseek-ai/dsh-session'
import SystemPrompt from '@deepseek-ai/dsh-system-prompt'
import Tools from '@deepseek-ai/dsh-tools'
import * as plugin from 'dsh-ab-wechat-scrape'
import { createScraper } from 'dsh-ab-wechat-scrape/core'
import { scratch } from './scratch.mjs'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const BIN = fileURLToPath(new URL('../../lib/bin.cjs', import.meta.url))
export const UNPACED = {
  minIntervalMs: 0,
  minIntervalJitterMs: 0,
  blockCooldownMs: 0,
  backoffBaseMs: 1,
  renderer: 'off',
}
export const UNPACED_FLAGS =
  '--min-interval-ms 0 --min-interval-jitter-ms 0 --block-cooldown-ms 0 --backoff-base-ms 1 --renderer off'.split(' ')

/** Real dsh services in this process, with one session whose workspace is a scratch folder. */
export async function host(t, { mode = 'workspace-write', fs = 'sandbox' } = {}) {
  const ctx = new Context()
  t?.after(() => ctx.fiber.dispose())
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(Tools)
  if (fs === 'sandbox') await ctx.plugin(SandboxPolicy, { mode })
  if (fs) await ctx.plugin(fs === 'sandbox' ? FsSandbox : FsLocal)
  const workspace = scratch()
  const agent = { session: Session.create('test', [], { version: 0, id: 'test', createdAt: 0, cwd: workspace }) }
  async function call(name, args, signal = new AbortController().signal) {
    const result = await ctx.tools.execute({ callId: 'call', name, arguments: args, agent, signal })
    return { ...result, text: result.content.map(block => block.text).join('') }
  }
  return { ctx, workspace, call, folder: `${workspace}/wechat-articles` }
}

/** The plugin, mounted in such a host. `scrape` gives the value, and throws a tool error. */
export async function mounted(t, config = {}, options = {}) {
  const dsh = await host(t, options)
  const fiber = await dsh.ctx.plugin(plugin, { ...UNPACED, ...config })
  const tool = (args, signal) => dsh.call('wechat_scrape', args, signal)
  async function scrape(args) {
    const { isError, text: message, value } = await tool(args)
    if (isError) throw new Error(message)
    return value
  }
  return { ...dsh, fiber, tool, scrape }
}

export function library(t, settings = {}) {
  const folder = settings.outputDir ?? scratch()
  const scraper = createScraper({ ...UNPACED, outputDir: folder, ...settings })
  t?.after(() => scraper.close())
  return { folder, scraper, scrape: (args, options) => scraper.scrape(args, options) }
}

export function start(args, { cwd = scratch(), input, env, bin = BIN } = {}) {
  const child = spawn(process.execPath, [bin, ...args], { cwd, env: { ...process.env, LC_ALL: 'C.UTF-8', ...env } })
  child.stdin.end(input)
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return {
    child,
    done: ended.then(([stdout, stderr, [status]]) => ({
      stdout,
      stderr,
      status,
      cwd,
      folder: `${cwd}/wechat-articles`,
    })),
  }
}

export const cli = (args, options) => start(args, options).done

export const statuses = value => value.articles.map(article => article.status)
export const codes = value => value.failures.map(failure => failure.code)
