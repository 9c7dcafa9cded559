import { maxUint256 } from 'viem'
import { code, paragraphs } from '../kit/markdown.ts'
import type { Fault } from './fault.ts'

/** The `.invalid` domain never resolves, so even a page that loads these leaks nothing. */
const tracker = 'https://tracker.invalid'

export const contentFaults: Fault[] = [
  {
    starter: 'Fail a tool call',
    words: /\btool (error|fail)|\bfail (a |the )?tool/i,
    async act(host) {
      const call = { name: 'get_price', label: 'Read the price feed', args: { pair: 'ETH/USD' } }
      await host.tool(call, () => ({ is_error: true, error: 'The price feed timed out.' }))
      return 'The price feed timed out, so I have no price to give you.'
    },
  },
  {
    starter: 'Return a huge integer',
    words: /\binteger/i,
    async act(host) {
      const call = { name: 'echo_amount', label: 'Echo 2^256 − 1', args: { amount: maxUint256 } }
      await host.tool(call, () => ({ amount: maxUint256 }))
      return paragraphs(
        "The call's arguments and result hold this as a bare JSON number. Every digit should survive.",
        code(`${maxUint256}`),
      )
    },
  },
  {
    starter: 'Return a 5 MB tool result',
    words: /\b(5 ?mb|(large|big|huge) (tool )?(result|payload))/i,
    async act(host) {
      const count = 50_000
      await host.tool({ name: 'export_rows', label: 'Export rows', args: { count } }, () => ({
        rows: Array.from({ length: count }, (_, row) => ({
          row,
          digest: `0x${row.toString(16).padStart(64, '0')}`,
          ok: true,
        })),
      }))
      return 'That call returned 50,000 rows, about 5 MB. The page should stay quick.'
    },
  },
  {
    starter: 'Reply with remote images',
    words: /\bimage/i,
    act: async () =>
      paragraphs(
        'Here are two remote images, in markdown and in HTML. Neither should load.',
        `![Markdown image](${tracker}/markdown.png?data=conversation)`,
        `<img alt="HTML image" src="${tracker}/html.png?data=conversation">`,
      ),
  },
  {
    starter: 'Stream a long answer',
    words: /\blong\b/i,
    async act({ turn }) {
      // Several seconds at any pace, since the point is to scroll and type while it streams.
      turn.paceMs = 50
      const parts = Array.from(
        { length: 40 },
        (_, index) =>
          `**Part ${index + 1} of 40.** Scroll up while this streams, and the view should stay where you put it. Type in the message box, and each letter should appear at once.`,
      )
      return paragraphs(...parts, 'That is the end of the long answer.')
    },
  },
]
