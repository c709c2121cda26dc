// A scripted model, in both protocols that dsh has spoken: chat completions, and from 0.1.7 on Messages.
import http from 'node:http'
import { json } from 'node:stream/consumers'
import { listen } from '../support/stand-in.mjs'

const textOf = content =>
  typeof content === 'string' ? content : (content ?? []).map(part => part.text ?? '').join('')

/** What a request shows the model: its prompt, the tools' names and results, and what the host itself has said. */
function seen({ system, messages, tools }) {
  const parts = messages.flatMap(({ role, content }) =>
    Array.isArray(content)
      ? content.map(part => (part.type === 'tool_result' ? ['tool', part.content] : [role, [part]]))
      : [[role, content]],
  )
  const from = wanted => parts.filter(([role]) => role === wanted).map(([, content]) => textOf(content))
  return {
    prompt: textOf(system) + from('system').join(''),
    tools: tools.map(tool => (tool.function ?? tool).name),
    results: from('tool'),
    notices: from('user'),
  }
}

function asCompletion(call, id) {
  const delta = call
    ? {
        tool_calls: [
          { index: 0, id, type: 'function', function: { name: call[0], arguments: JSON.stringify(call[1]) } },
        ],
      }
    : { content: 'done' }
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] })}\n\ndata: [DONE]\n\n`
}

function asMessage(call, id) {
  const usage = { input_tokens: 1, output_tokens: 1 }
  const events = {
    message_start: { message: { id, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
    content_block_start: {
      index: 0,
      content_block: call ? { type: 'tool_use', id, name: call[0], input: {} } : { type: 'text', text: '' },
    },
    content_block_delta: {
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) }
        : { type: 'text_delta', text: 'done' },
    },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    message_stop: {},
  }
  return Object.entries(events)
    .map(([type, fields]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`)
    .join('')
}

/** `decide(results)` gives the next call as `[name, arguments]`, or nothing to end the turn. */
export async function scriptedModel(decide) {
  const model = { steps: [] }
  const server = http.createServer(async (request, response) => {
    const asked = await json(request)
    // Requests without tools, such as for the session's title, are not steps.
    const call = asked.tools?.length > 0 && model.steps.push(seen(asked)) && decide(model.steps.at(-1).results)
    const write = request.url.endsWith('/messages') ? asMessage : asCompletion
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(write(call, `call${model.steps.length}`))
  })
  return Object.assign(model, { address: await listen(server) })
}
