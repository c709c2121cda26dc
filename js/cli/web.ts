/** A web tool as a subcommand. */
import { WebReader } from '../services.js'
import { resolveSettings, UNLIMITED, WEB_SETTINGS, type WebToolName } from '../settings.js'
import { WEB_SPECS, webLines, webParameters, webTool } from '../tools/web.js'
import { describe, type Flags, flagsOfParameters, flagsOfSettings, parse, wrongCall } from './flags.js'
import { interruption, print } from './terminal.js'

export async function webCommand(name: WebToolName, args: string[], wantsHelp: boolean): Promise<void> {
  // The others concern a model's context or a long-lived process.
  const { tools: _, maxChars: __, cacheTtlSeconds: ___, ...settings } = WEB_SETTINGS
  const table = { ...settings, maxResultBytes: { ...settings.maxResultBytes, default: UNLIMITED } }
  const flags: Flags = {
    ...flagsOfParameters(webParameters(name)),
    json: { kind: 'switch', about: 'Print the result as JSON' },
    ...flagsOfSettings(table),
  }
  if (wantsHelp)
    return print(
      `${WEB_SPECS[name].description}\n\nUsage\n  wechat-scrape ${name.replace('_', '-')} [options] <link>\n\nOptions\n${describe(flags)}`,
    )

  const { values, positionals } = parse(args, flags)
  const url = values['url'] ?? positionals.shift()
  const focus = name === 'web_focus' ? (values['focus'] ?? positionals.splice(0).join(' ')) : undefined
  if (url === undefined || positionals.length > 0) throw wrongCall(`${name.replace('_', '-')} takes one link.`)
  const resolved = resolveSettings(WEB_SETTINGS, resolveSettings(table, values))
  const value = await webTool(name, new WebReader(resolved), resolved).run(
    { ...values, url, focus },
    { signal: interruption() },
  )
  print(values['json'] ? JSON.stringify(value, null, 2) : webLines(name, value).join('\n'))
}
