import { Hono } from 'hono'
import * as z from 'zod/mini'
import { endpointsSchema } from '#core/base/endpoints.ts'
import { messageOf } from '#core/base/errors.ts'
import { limits } from '#core/base/limits.ts'
import { ApiError } from '../agent-api/api-error.ts'
import { readBody } from '../agent-api/read-request.ts'
import type { Engine } from '../engine/engine.ts'
import { Deck } from './deck.ts'
import { parseTape, type Tape } from './tape.ts'

/** With a tape it is a replay, and without one a recording. */
const openingSchema = z.strictObject({
  endpoints: endpointsSchema,
  tape: z.optional(z.string()),
})

const mostGapsNamed = 3

function describeGaps(gaps: string[]): string {
  const more = gaps.length > mostGapsNamed ? `, and ${gaps.length - mostGapsNamed} more` : ''
  return `The fork read what the tape does not hold, and took it to be empty: ${gaps.toSorted().slice(0, mostGapsNamed).join(', ')}${more}.`
}

/** A run opens its deck before its thread begins, and closes it to learn what came of it. */
export function deckRoutes({ decks, knows, point }: Pick<Engine, 'decks' | 'knows' | 'point'>) {
  return new Hono()
    .post('/:id/deck', async (c) => {
      const threadId = c.req.param('id')
      const opening = await readBody(c, openingSchema, 'invalid_request', limits.payload)
      if (decks.of(threadId) || knows(threadId)) {
        throw new ApiError(409, 'conflict', 'Only a new thread can be recorded or replayed.')
      }
      let tape: Tape | undefined
      try {
        tape = opening.tape === undefined ? undefined : parseTape(opening.tape)
      } catch (error) {
        return c.json({ unreadable: messageOf(error) })
      }
      decks.add(threadId, new Deck(opening.endpoints, tape))
      return c.json({})
    })
    .post('/:id/endpoints', async (c) => {
      if (!point(c.req.param('id'), await readBody(c, endpointsSchema))) {
        throw new ApiError(409, 'conflict', "Only a journey's run has endpoints.")
      }
      return c.json({})
    })
    .post('/:id/deck/close', async (c) => {
      const deck = await decks.close(c.req.param('id'))
      if (!deck) throw new ApiError(404, 'not_found', 'That thread has no open deck.')
      const { mode, misfits, doubts, carried, gaps, tape } = deck
      if (gaps.size > 0) deck.doubt(describeGaps([...gaps]))
      const isWhole = mode === 'record' && misfits.length + doubts.length === 0
      return c.json({
        misfits,
        doubts,
        carried,
        model: tape.model?.name,
        recordedAt: tape.recordedAt,
        hasFork: Object.keys(tape.sources ?? {}).length > 0,
        tape: isWhole ? deck.write() : undefined,
      })
    })
}
