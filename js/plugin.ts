/** The dsh plugin: the tools `wechat_scrape` and `wechat_library`, and their prompt section. A default export would make the loader drop `inject`. */
import { constructed, MissingAddonError } from './addon.js'
import { configOf } from './dsh/config.js'
import { requireNoFailedRow, standForElection } from './dsh/election.js'
import { requirePolicy } from './dsh/folder.js'
import type { Context } from './dsh/host.js'
import { register } from './dsh/register.js'
import { SCRAPE_SETTINGS } from './generated/tables.js'
import type { ScrapeSettings, ShownValue } from './generated/types.js'
import { ScraperService } from './services.js'
import { libraryTool } from './tools/library.js'
import { SCRAPE_PROMPT, SCRAPE_TOOL, scrapeTool } from './tools/scrape.js'

export const name = 'wechat-scrape'
export const inject = ['tools', 'systemPrompt', 'fs']
export const Config = configOf<ScrapeSettings>(SCRAPE_SETTINGS)

function checkSettings(config: unknown): void {
  try {
    constructed(native => native.checkScraperSettings(JSON.stringify(config ?? {})))
  } catch (error) {
    // A missing binary is reported by the tool, and must not stop the host.
    if (!(error instanceof MissingAddonError)) throw error
  }
}

export function apply(ctx: Context, config: Partial<ScrapeSettings>): void {
  checkSettings(config)
  requirePolicy(ctx)
  standForElection(ctx, () => {
    const scraper = new ScraperService<ShownValue>(config, 'dsh')
    const beforeCall = (): void => requireNoFailedRow(ctx, checkSettings)
    const disposers = [
      register(ctx, scrapeTool(scraper), beforeCall),
      register(ctx, libraryTool(scraper), beforeCall),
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
