/** A web tool as a subcommand. */
import { ARGUMENTS, WEB_SETTINGS, WEB_SETTINGS_AT_COMMAND_LINE } from '../generated/tables.js'
import { WebService } from '../services.js'
import type { Table } from '../table.js'
import { webLines, type WebToolName, type WebValue } from '../tools/web-text.js'
import { WEB_DESCRIPTIONS } from '../tools/web.js'
import { helpPage, parse, wrongCall } from './flags.js'
import { say } from './language.js'
import { interruption, print } from './terminal.js'

export async function webCommand(name: WebToolName, args: string[], wantsHelp: boolean): Promise<void> {
  // The others concern a model's context or a long-lived process.
  const {
    tools: _,
    maxChars: __,
    cacheTtlSeconds: ___,
    ...settings
  } = { ...WEB_SETTINGS, ...WEB_SETTINGS_AT_COMMAND_LINE }
  const flags: Table = {
    ...ARGUMENTS[name],
    json: { type: 'boolean', about: 'Print the whole result as JSON' },
    ...settings,
  }
  if (wantsHelp)
    return print(helpPage(say(WEB_DESCRIPTIONS[name]), say('{} [options] <link>', name.replace('_', '-')), flags))

  const { values, positionals } = parse(args, flags)
  const url = values['url'] ?? positionals.shift()
  const focus = name === 'web_focus' ? (values['focus'] ?? positionals.splice(0).join(' ')) : undefined
  if (url === undefined || positionals.length > 0) throw wrongCall(say('{} takes one link.', name.replace('_', '-')))
  const service = new WebService({ ...values, maxChars: undefined }, 'commandLine')
  const value = await service.call<WebValue & { notice?: string }>(
    name,
    { ...values, url, focus },
    { signal: interruption() },
  )
  const shown = { ...value, notice: value.notice && say(value.notice) }
  print(values['json'] ? JSON.stringify(value, null, 2) : webLines(name, shown).join('\n'))
}
