/** Offers one of our tools to dsh. */
import { defineTool } from '@deepseek-ai/dsh-tools'
import type { Arguments, Tool } from '../tools/definition.js'
import { openFolder } from './folder.js'
import type { Context, Execution } from './host.js'

/** Returns the disposer. There is no `timeoutMs`: dsh would discard all that a long batch had to report. */
export function register<Value>(ctx: Context, tool: Tool<Value>, beforeCall = (): void => {}): () => void {
  const definition = {
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    output: {
      schema: tool.output,
      render: (_: Arguments, value: Value) => [{ type: 'text', text: tool.render(value) }],
      presentationMeta: (_: Arguments, value: Value) => tool.resultCard(value),
    },
    isConcurrencySafe: () => tool.isConcurrencySafe,
    async execute(args: Arguments, exec: Execution) {
      beforeCall()
      return tool.run(args, {
        signal: exec.signal,
        openFolder: outputDir => openFolder(ctx, exec, outputDir),
        credential: async name => (await ctx.get('credentials')?.resolve(name))?.value,
      })
    },
    presentCall: (args: Arguments) => ({
      card: 'generic',
      kind: tool.isOffline ? 'search' : 'fetch',
      title: tool.callTitle(args),
    }),
    presentResult: (_: Arguments, { isError, meta }: { isError: boolean; meta?: unknown }) =>
      isError ? undefined : meta,
  }
  // dsh infers its types from literal schemas; ours are data that MCP and the command line share.
  return ctx.tools.register(defineTool(definition as never))
}
