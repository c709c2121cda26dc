/** The dsh plugin `dsh-ab-wechat-scrape/web`: the general web tools. Only a row of the user's mounts it. */
import { configOf } from './dsh/config.js'
import type { Context } from './dsh/host.js'
import { register } from './dsh/register.js'
import { WEB_SETTINGS } from './generated/tables.js'
import type { WebSettings } from './generated/types.js'
import { WebService } from './services.js'
import { webTool } from './tools/web.js'

export const name = 'wechat-scrape-web'
export const inject = ['tools']
export const Config = configOf<WebSettings>(WEB_SETTINGS)

export function apply(ctx: Context, config: WebSettings): void {
  const service = new WebService(config, 'dsh')
  ctx.effect(() => () => service.close())
  for (const tool of new Set(config.tools)) register(ctx, webTool(tool, service))
}
