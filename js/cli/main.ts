/** The command line: picks the command, and turns its end into an exit status. */
import { version } from '../addon.js'
import { messageOf, WechatScrapeError } from '../error.js'
import { WEB_TOOL_NAMES } from '../tools/web.js'
import { commandFirst } from './flags.js'
import { FLAGS, scrapeCommand } from './scrape.js'
import { print, tell } from './terminal.js'

/** 0, 1 if anything failed, 2 for a wrong call. The other commands load on demand, to keep the common one's start short. */
export async function main(args: string[]): Promise<number> {
  const [first = '', ...rest] = commandFirst(args, FLAGS)
  const wantsHelp = args.includes('--help') || args.includes('-h')
  const webTool = WEB_TOOL_NAMES.find(name => name === first.replaceAll('-', '_'))
  try {
    if (args[0] === '--version' || args[0] === '-v') print(version())
    else if (first === 'mcp') await (await import('./mcp.js')).mcpCommand(rest, wantsHelp, version())
    else if (first === 'find' || first === 'update' || first === 'rebuild')
      return await (await import('./folder.js'))[first](rest, wantsHelp)
    else if (webTool) await (await import('./web.js')).webCommand(webTool, rest, wantsHelp)
    else return await scrapeCommand(args, wantsHelp)
    return 0
  } catch (error) {
    const isWrongCall = error instanceof WechatScrapeError && error.code === 'bad_argument'
    tell(`wechat-scrape: ${messageOf(error)}${isWrongCall ? ' See --help.' : ''}`)
    return isWrongCall ? 2 : 1
  }
}
