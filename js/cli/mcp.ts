/** The `mcp` subcommand. */
import { SCRAPE_SETTINGS, SCRAPE_SETTINGS_AT_MCP, WEB_SETTINGS } from '../generated/tables.js'
import type { ShownValue } from '../generated/types.js'
import { ScraperService, WebService } from '../services.js'
import type { Table } from '../table.js'
import { libraryTool } from '../tools/library.js'
import { scrapeTool } from '../tools/scrape.js'
import type { WebToolName } from '../tools/web-text.js'
import { WEB_TOOL_NAMES, webTool } from '../tools/web.js'
import { helpPage, parse, wrongCall } from './flags.js'
import { say } from './language.js'
import { interruption, print } from './terminal.js'

const { maxBytes, maxRedirects, cacheTtlSeconds, noProxy } = WEB_SETTINGS
const FLAGS: Table = {
  web: { type: 'boolean', about: 'Also serve all the web tools' },
  tools: { type: 'array', about: 'Also serve these web tools, such as read_url,web_focus' },
  ...SCRAPE_SETTINGS,
  ...SCRAPE_SETTINGS_AT_MCP,
  maxBytes,
  maxRedirects,
  cacheTtlSeconds,
  noProxy,
}

export async function mcpCommand(args: string[], wantsHelp: boolean, version: string): Promise<void> {
  if (wantsHelp)
    return print(
      helpPage(
        say('Serves wechat_scrape and wechat_library over MCP on standard input and output.'),
        say('mcp [options]'),
        FLAGS,
      ),
    )
  const { values, positionals } = parse(args, FLAGS)
  if (positionals.length > 0) throw wrongCall(say('mcp takes only options.'))
  const scraper = new ScraperService<ShownValue>(values, 'mcp')
  const named = ((values['tools'] ?? []) as string[])
    .flatMap(list => list.split(/[\s,]+/))
    .filter(name => !['', 'wechat_scrape', 'wechat_library'].includes(name)) as WebToolName[]
  const tools = values['web'] ? WEB_TOOL_NAMES : [...new Set(named)]
  // `--max-chars` bounds wechat_scrape's excerpts; read_url has an argument for its own.
  const web = new WebService({ ...(tools.length > 0 && values), maxChars: undefined, tools }, 'mcp')
  const { serve } = await import('../mcp.js')
  const server = serve([scrapeTool(scraper), libraryTool(scraper), ...tools.map(name => webTool(name, web))], version)
  interruption().addEventListener('abort', () => {
    scraper.close()
    web.close()
    void server.close().finally(() => process.stdin.destroy())
  })
  // The process ends by itself, once its input is closed and what its calls had fetched is saved.
  await new Promise(() => {})
}
