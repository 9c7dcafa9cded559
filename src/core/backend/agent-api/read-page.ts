import * as z from 'zod/mini'
import { lenient, maybe } from '../../base/schemas.ts'
import type { LiveText } from '../../thread/events.ts'
import type { Page } from '../../thread/session.ts'
import { readCommitEvent, readEvent } from './read-event.ts'
import { withChain } from './with-chain.ts'

export interface EventPage extends Page {
  cursor: string
  hasMore: boolean
}

const wirePageSchema = z.object({
  session_id: z.string(),
  cursor: z.string(),
  events: z.array(z.unknown()),
  has_more: maybe(z.boolean()),
  commits: lenient(z.array(z.unknown())),
})

/** Events are read one by one, so that a bad one costs only itself. */
export function pageSchema(sessionId: string, walletChainId?: () => number | undefined) {
  return z.pipe(
    wirePageSchema,
    z.transform((page, { issues }): EventPage => {
      if (page.session_id !== sessionId) {
        const message = 'The answer is for another thread'
        issues.push({ code: 'custom', message, path: ['session_id'], input: page.session_id })
        return z.NEVER
      }
      return {
        cursor: page.cursor,
        hasMore: page.has_more === true,
        events: [
          ...page.events.flatMap((event) => readEvent(withChain(event, walletChainId?.()))),
          ...(page.commits ?? []).map((commit) => readCommitEvent(commit)),
        ],
      }
    }),
  )
}

const liveTextSchema = z.object({
  turn_id: z.string(),
  revision: z.number(),
  message: z.object({
    message_key: z.string(),
    sender: z.literal('agent'),
    content: z.string(),
    tool_result: z.optional(z.null()),
  }),
})

export function readLiveText(wire: unknown): LiveText | undefined {
  const frame = liveTextSchema.safeParse(wire).data
  if (!frame) return undefined
  const { turn_id: turnId, revision, message } = frame
  return { key: message.message_key, turnId, revision, text: message.content }
}
