import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { listenWith } from '../../src/sandbox/http/listen.ts'

const deltaLength = 4
const charactersPerMs = 5

const frame = (choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`

/** OpenAI's chat completions. It writes `textFor(prompt)` a token at a time, at an even pace. */
export async function startPacedModel(textFor: (prompt: string) => string) {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages }
    const text = textFor(messages.at(-1).content)
    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    const startedAt = performance.now()
    for (let at = 0; at < text.length; at += deltaLength) {
      if (at > (performance.now() - startedAt) * charactersPerMs) await sleep(1)
      response.write(frame({ delta: { content: text.slice(at, at + deltaLength) } }))
    }
    response.end(`${frame({ delta: {}, finish_reason: 'stop' })}data: [DONE]\n\n`)
  })
  const { url, stop } = await listenWith(server, 0)
  return { url: `${url}/v1`, stop }
}
