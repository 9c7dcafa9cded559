import { expect } from '@playwright/test'
import { ask, openApp } from './chat.ts'
import { transcript } from './drive.ts'

export const answerText = (index: number) => `### Answer ${index}

The **best route** sells through \`pool ${index}\`, at a price that is *0.3%* below the last quote.

- Fee: 0.05 USDC
- Details: [the pool](https://example.com/pools/${index})

| Token | Amount |
|---|---|
| USDC | ${index}.50 |
| WETH | 0.04 |

\`\`\`json
{ "slippage": 0.5 }
\`\`\`

End of answer ${index}.`

/** The stored events of a turn: two messages, with a tool call between them. */
export function turnEvents(index: number, { result = '', answer = answerText(index) } = {}) {
  const turn_id = `turn_${index}`
  const message = (key: string, sender: string, content: string) => ({
    type: 'message',
    message_key: `${turn_id}:${key}`,
    sender,
    content,
  })
  const quote = { pool: index, amounts: ['100000000', '39880000000000000'], fee: 0.003 }
  return [
    message('prompt', 'user', `Question ${index}: what is the best route for 100 USDC?`),
    { type: 'turn_state_changed', state: 'processing' },
    {
      ...message('tool', 'agent', ''),
      tool_name: `get_quote_${index}`,
      tool_arguments: { sell: 'USDC', buy: 'WETH', amount: '100' },
      tool_result: ['Get a quote', result || JSON.stringify(quote)],
    },
    message('response', 'agent', answer),
    { type: 'turn_state_changed', state: 'complete' },
  ].map((event, step) => ({ ...event, turn_id, event_id: `${turn_id}_${step}` }))
}

/** Starts a real thread, and returns the means to add frames to its stream. */
export async function openFeed(page, proxy) {
  await openApp(page, 'faults', proxy.url)
  const answered = page.waitForResponse('**/v1/agent/chat')
  await ask(page, 'Return a huge integer', 'Every digit should survive')
  const { session_id, cursor } = await (await answered).json()
  await expect.poll(proxy.openStreams).toBe(1)
  let revision = 0

  const store = (events) =>
    proxy.injectFrame(`event: page\ndata: ${JSON.stringify({ session_id, cursor, events })}`)

  return {
    store,
    write(index: number, content: string) {
      const turn_id = `turn_${index}`
      const message = { message_key: `${turn_id}:response`, sender: 'agent', content }
      proxy.injectFrame(`data: ${JSON.stringify({ turn_id, revision: ++revision, message })}`)
    },
    /** Adds turns up to this many messages. */
    async fill(messages: number, { eventsPerPage = 500 } = {}) {
      const turns = messages / 2
      const events = Array.from({ length: turns }, (_, index) => turnEvents(index + 1)).flat()
      for (let at = 0; at < events.length; at += eventsPerPage)
        store(events.slice(at, at + eventsPerPage))
      await expect(transcript(page)).toContainText(`End of answer ${turns}.`, { timeout: 60_000 })
    },
  }
}
