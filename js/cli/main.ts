/** The command line: picks the command, and turns its end into an exit status. */
import { version } from '../addon.js'
import { messageOf, WechatScrapeError } from '../error.js'
import { WEB_TOOL_NAMES } from '../tools/web.js'
import { commandFirst, nearest, wrongCall } from './flags.js'
import { chooseLanguage, say } from './language.js'
import { FLAGS, isOnDisk, scrapeCommand } from './scrape.js'
import { print, tell } from './terminal.js'

const FOLDER_COMMANDS = ['find', 'update', 'rebuild', 'export'] as const

/** A bare word is no link, so unless it names a file it was meant as a command. */
function checkSpelling(word: string): void {
  if (!/^[a-z][a-z_-]*$/i.test(word) || isOnDisk(word)) return
  const meant = nearest(word, [...FOLDER_COMMANDS, 'mcp', ...WEB_TOOL_NAMES.map(name => name.replaceAll('_', '-'))])
  if (meant) throw wrongCall(`${say('There is no command {}.', word)} ${say('Did you mean {}?', meant)}`)
}

/** 0, 1 if anything failed, 2 for a wrong call. The other commands load on demand, to keep the common one's start short. */
export async function main(typed: string[]): Promise<number> {
  try {
    const args = chooseLanguage(typed).map((arg, at) => (at === 0 && arg === 'help' ? '--help' : arg))
    const [first = '', ...rest] = commandFirst(args, FLAGS)
    const wantsHelp = args.includes('--help') || args.includes('-h')
    const webTool = WEB_TOOL_NAMES.find(name => name === first.replaceAll('-', '_'))
    const onFolder = FOLDER_COMMANDS.find(name => name === first)
    if (args.includes('--version') || args[0] === '-v') print(version())
    else if (first === 'mcp') await (await import('./mcp.js')).mcpCommand(rest, wantsHelp, version())
    else if (onFolder) return await (await import('./folder.js')).COMMANDS[onFolder](rest, wantsHelp)
    else if (webTool) await (await import('./web.js')).webCommand(webTool, rest, wantsHelp)
    else {
      checkSpelling(first)
      return await scrapeCommand(args, wantsHelp)
    }
    return 0
  } catch (error) {
    const isWrongCall = error instanceof WechatScrapeError && error.code === 'bad_argument'
    tell(`wechat-scrape: ${say(messageOf(error))}${isWrongCall ? ` ${say('See --help.')}` : ''}`)
    return isWrongCall ? 2 : 1
  }
}
