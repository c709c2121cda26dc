/** The same tools over MCP, on standard input and output. */
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Progress } from './generated/types.js'
import type { Schema } from './table.js'
import type { Arguments, Tool } from './tools/definition.js'
import { progressLine } from './tools/scrape-text.js'

function jsonSchema({ type, description, enum: choices, properties, items }: Schema): object {
  const entries = Object.entries(properties ?? {})
  return {
    type,
    ...(description && { description }),
    ...(choices && { enum: choices }),
    ...(items && { items: jsonSchema(items) }),
    ...(properties && {
      properties: Object.fromEntries(entries.map(([name, schema]) => [name, jsonSchema(schema)])),
      required: entries.filter(([, schema]) => schema.required).map(([name]) => name),
    }),
  }
}

function offer(server: McpServer, tool: Tool): void {
  const definition = {
    description: tool.description,
    inputSchema: fromJsonSchema<Arguments>(jsonSchema({ type: 'object', properties: tool.parameters })),
    outputSchema: fromJsonSchema(jsonSchema(tool.output)),
    annotations: { readOnlyHint: tool.isReadOnly, destructiveHint: false, openWorldHint: !tool.isOffline },
  }
  server.registerTool(tool.name, definition, async (args, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken
    let progress = 0
    const onProgress = async (event: Progress): Promise<void> => {
      if (progressToken !== undefined && event.type !== 'next')
        await mcpReq.notify({
          method: 'notifications/progress',
          params: { progressToken, progress: ++progress, message: progressLine(event) },
        })
    }
    const value = await tool.run(args, { signal: mcpReq.signal, onProgress })
    return { content: [{ type: 'text', text: tool.render(value) }], structuredContent: value as Arguments }
  })
}

/** Serves until standard input closes, which also cancels the calls in flight. */
export function serve(tools: Tool[], version: string): { close(): Promise<void> } {
  return serveStdio(() => {
    const server = new McpServer({ name: 'wechat-scrape', version })
    tools.forEach(tool => offer(server, tool))
    return server
  })
}
