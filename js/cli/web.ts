/** A web tool as a subcommand. */
import { ARGUMENTS, WEB_SETTINGS, WEB_SETTINGS_AT_COMMAND_LINE } from '../generated/tables.js'
import { WebService } from '../services.js'
import type { Table } from '../table.js'
import { webLines, type WebToolName, type WebValue } from '../tools/web-text.js'
import { WEB_DESCRIPTIONS } from '../tools/web.js'
import { describe, parse, wrongCall } from './flags.js'
import { interruption, print } from './terminal.js'

export async function webCommand(name: WebToolName, args: string[], wantsHelp: boolean): Promise<void> {
  // The others concern a model's context or a long-lived process.
  const {
    tools: _,
    maxChars: __,
    cacheTtlSeconds: ___,
    ...settings
  } = { ...WEB_SETTINGS, ...WEB_SETTINGS_AT_COMMAND_LINE }
  const flags: Table = { ...ARGUMENTS[name], json: { type: 'boolean', about: 'Print the result as JSON' }, ...settings }
  if (wantsHelp)
    return print(
      `${WEB_DESCRIPTIONS[name]}\n\nUsage\n  wechat-scrape ${name.replace('_', '-')} [options] <link>\n\nOptions\n${describe(flags)}`,
    )

  const { values, positionals } = parse(args, flags)
  const url = values['url'] ?? positionals.shift()
  const focus = name === 'web_focus' ? (values['focus'] ?? positionals.splice(0).join(' ')) : undefined
  if (url === undefined || positionals.length > 0) throw wrongCall(`${name.replace('_', '-')} takes one link.`)
  const service = new WebService({ ...values, maxChars: undefined }, 'commandLine')
  const value = await service.call<WebValue>(name, { ...values, url, focus }, { signal: interruption() })
  print(values['json'] ? JSON.stringify(value, null, 2) : webLines(name, value).join('\n'))
}
