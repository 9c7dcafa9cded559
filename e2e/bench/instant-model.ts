import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { listenWith } from '../../src/sandbox/http/listen.ts'

const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 }

/** OpenAI's chat completions, streamed or not. It repeats the prompt at once, and counts its answers. */
export async function startInstantModel() {
  let answers = 0
  const server = createServer(async (request, response) => {
    const { messages, stream } = (await json(request)) as { messages; stream?: boolean }
    const message = { role: 'assistant', content: `You said: ${messages.at(-1).content}` }
    const choice = { index: 0, [stream ? 'delta' : 'message']: message, finish_reason: 'stop' }
    const body = JSON.stringify({ choices: [choice], usage })
    answers++
    response
      .writeHead(200, { 'Content-Type': stream ? 'text/event-stream' : 'application/json' })
      .end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body)
  })
  const { url, stop } = await listenWith(server, 0)
  return { url: `${url}/v1`, answers: () => answers, stop }
}
