/** The dsh plugin: the tool `wechat_scrape` and its prompt section. A default export would make the loader drop `inject`. */
import { addon } from './addon.js'
import { configOf } from './dsh/config.js'
import { standForElection } from './dsh/election.js'
import { requirePolicy } from './dsh/folder.js'
import type { Context } from './dsh/host.js'
import { register } from './dsh/register.js'
import { Scraper } from './services.js'
import { resolveSettings, SCRAPE_SETTINGS, type ScrapeSettings } from './settings.js'
import { SCRAPE_PROMPT, SCRAPE_TOOL, scrapeTool } from './tools/scrape.js'

export const name = 'wechat-scrape'
export const inject = ['tools', 'systemPrompt', 'fs']
export const Config = configOf(SCRAPE_SETTINGS)

export function apply(ctx: Context, config: Partial<ScrapeSettings>): void {
  const settings = resolveSettings(SCRAPE_SETTINGS, config)
  requirePolicy(ctx)
  requireUsablePatterns(settings.promoPatterns)
  standForElection(ctx, () => {
    const scraper = new Scraper(settings)
    const disposers = [
      register(ctx, scrapeTool(scraper, settings.maxResultBytes)),
      ctx.systemPrompt.section({
        name: `tool:${SCRAPE_TOOL}`,
        order: 2970,
        text: ({ scope }) => (ctx.tools.get(SCRAPE_TOOL, scope) ? SCRAPE_PROMPT : ''),
      }),
      () => scraper.close(),
    ]
    return () => disposers.forEach(dispose => dispose())
  })
}

/** JavaScript accepts a few patterns that the core cannot run, and those too must fail at load. */
function requireUsablePatterns(patterns: string[]): void {
  let problem: string | null = null
  try {
    if (patterns.length > 0) problem = addon().patternProblem(patterns)
  } catch {
    // A missing binary is reported by the tool, and must not stop the host.
  }
  if (problem) throw new Error(problem)
}
