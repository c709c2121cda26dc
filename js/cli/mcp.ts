/** The `mcp` subcommand. */
import { Scraper, WebReader } from '../services.js'
import { resolveSettings, SCRAPE_SETTINGS, WEB_SETTINGS, WEB_TOOL_NAMES } from '../settings.js'
import { scrapeTool } from '../tools/scrape.js'
import { webTool } from '../tools/web.js'
import { describe, type Flags, flagsOfSettings, parse, wrongCall } from './flags.js'
import { print } from './terminal.js'

const { maxBytes, maxRedirects, cacheTtlSeconds, noProxy } = WEB_SETTINGS
const FLAGS: Flags = {
  web: { kind: 'switch', about: 'Also serve all the web tools' },
  tools: { kind: 'list', about: `Also serve these: ${WEB_TOOL_NAMES.join(',')}` },
  ...flagsOfSettings({ ...SCRAPE_SETTINGS, maxBytes, maxRedirects, cacheTtlSeconds, noProxy }),
}

export async function mcpCommand(args: string[], wantsHelp: boolean, version: string): Promise<void> {
  if (wantsHelp)
    return print(
      `Serves wechat_scrape over MCP on standard input and output.\n\nUsage\n  wechat-scrape mcp [options]\n\nOptions\n${describe(FLAGS)}`,
    )
  const { values, positionals } = parse(args, FLAGS)
  if (positionals.length > 0) throw wrongCall('mcp takes only options.')
  const settings = resolveSettings(SCRAPE_SETTINGS, values)
  const named = ((values['tools'] ?? []) as string[])
    .flatMap(list => list.split(/[\s,]+/))
    .filter(name => name !== '' && name !== 'wechat_scrape')
  const names = values['web'] ? WEB_TOOL_NAMES : [...new Set(named)]
  // `--max-chars` bounds wechat_scrape's excerpts; read_url has an argument for its own.
  const web = resolveSettings(WEB_SETTINGS, { ...(names.length > 0 && values), maxChars: undefined, tools: names })
  const reader = new WebReader(web)
  const { serve } = await import('../mcp.js')
  serve(
    [scrapeTool(new Scraper(settings), settings.maxResultBytes), ...web.tools.map(name => webTool(name, reader, web))],
    version,
  )
  // By default a signal would end the process without its exit hook, which removes a browser's profile.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit())
}
