/** The dsh plugin `dsh-ab-wechat-scrape/web`: the general web tools. Only a row of the user's mounts it. */
import { configOf } from './dsh/config.js'
import type { Context } from './dsh/host.js'
import { register } from './dsh/register.js'
import { WebReader } from './services.js'
import { resolveSettings, WEB_SETTINGS, type WebSettings } from './settings.js'
import { webTool } from './tools/web.js'

export const name = 'wechat-scrape-web'
export const inject = ['tools']
export const Config = configOf(WEB_SETTINGS)

export function apply(ctx: Context, config: Partial<WebSettings>): void {
  const settings = resolveSettings(WEB_SETTINGS, config)
  const reader = new WebReader(settings)
  ctx.effect(() => () => reader.close())
  for (const tool of new Set(settings.tools)) register(ctx, webTool(tool, reader, settings))
}
