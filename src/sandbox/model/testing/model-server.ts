import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'

const pieces = (text = '') => text.match(text.length > 5000 ? /.{1,1000}/gs : /.{1,7}/gs) ?? []
const argsText = (args = {}) => (typeof args === 'string' ? args : JSON.stringify(args))
const textOf = (content) =>
  typeof content === 'string'
    ? content
    : (content ?? []).map((part) => part.text ?? textOf(part.content)).join('\n\n')

function chatCompletion({ text, calls = [], ending }) {
  const chunk = (delta, finish_reason = null) => ({
    ...{ id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'model' },
    choices: [{ index: 0, delta, finish_reason }],
  })
  return [
    chunk({ role: 'assistant', content: '' }),
    ...pieces(text).map((content) => chunk({ content })),
    ...calls.flatMap(({ name, args }, index) => [
      chunk({
        tool_calls: [
          { index, id: `call_${index}`, type: 'function', function: { name, arguments: '' } },
        ],
      }),
      ...pieces(argsText(args)).map((part) =>
        chunk({ tool_calls: [{ index, function: { arguments: part } }] }),
      ),
    ]),
    chunk({}, ending ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
  ]
    .map((each) => `data: ${JSON.stringify(each)}\n\n`)
    .concat('data: [DONE]\n\n')
}

function anthropicMessage({ text, calls = [] }) {
  const blocks = [
    ...(text
      ? [[{ type: 'text', text: '' }, pieces(text).map((text) => ({ type: 'text_delta', text }))]]
      : []),
    ...calls.map(({ name, args }, index) => [
      { type: 'tool_use', id: `toolu_${index}`, name, input: {} },
      pieces(argsText(args)).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]),
  ]
  const usage = { input_tokens: 1, output_tokens: 1 }
  return [
    {
      type: 'message_start',
      message: {
        id: 'msg_1',
        type: 'message',
        role: 'assistant',
        content: [],
        model: 'model',
        usage,
      },
    },
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage,
    },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
}

/** Makes the calls that the last message suggests, as an obedient model does. Otherwise, nothing. */
export function followRoutes({ last }) {
  const calls = [...last.matchAll(/^Suggested next call: (\S+) (.*)$/gm)].map(([, name, args]) => ({
    name,
    args,
  }))
  return calls.length > 0 ? { calls } : undefined
}

/**
 * A model on loopback that speaks OpenAI's chat completions and Anthropic's messages. `decide` gets
 * each request, and gives `{ text?, calls?: [{ name, args }] }`, or `{ status, body, headers? }` to fail.
 */
export async function startModelServer(decide, models = ['test-model']) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const { url, headers } = incoming
    if (url.endsWith('/models'))
      return response.end(JSON.stringify({ data: models.map((id) => ({ id })) }))
    const raw = await readText(incoming)
    const body = JSON.parse(raw)
    const isAnthropic = url.endsWith('/messages')
    const sinceModel = body.messages.slice(
      body.messages.findLastIndex(({ role }) => /assistant|system|developer/.test(role)) + 1,
    )
    const request = {
      ...{ url, headers, raw, body },
      system: textOf(isAnthropic ? body.system : body.messages[0].content),
      tools: (body.tools ?? []).map((tool) => tool.name ?? tool.function.name),
      /** What has come since the model last spoke: a prompt, or the results of its calls. */
      last: sinceModel.map(({ content }) => textOf(content)).join('\n\n'),
    }
    requests.push(request)
    const reply = await decide(request)
    if (reply.status) {
      response.writeHead(reply.status, { 'Content-Type': 'application/json', ...reply.headers })
      return response.end(JSON.stringify(reply.body))
    }
    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    const frames = (isAnthropic ? anthropicMessage : chatCompletion)(reply)
    for (const frame of frames.slice(0, reply.frames)) response.write(frame)
    await reply.holdOpen
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    stop: () => void server.close().closeAllConnections(),
  }
}
