import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commit, eventsOf, fold, review, toolCall, transaction } from '../backend/testing/wire.ts'
import { parseJson, stringifyJson } from '../base/json.ts'
import { threadEventSchema } from './events.ts'
import { foldedTextSchema, foldRepeats, unfoldRepeats } from './repeats.ts'
import { ThreadLog } from './thread-log.ts'

const ids = ['c0', 'c1', 'c2']
const warning = 'A warning that the backend gives once for the whole batch.'
const commits = ids.map((commit_id, index) =>
  commit({
    commit_id,
    batch: { batch_id: 'batch', index, ordered_commit_ids: ids },
    review: review(['1', '2', '3'].map(transaction), { simulation: { warnings: [warning] } }),
  }),
)
const events = eventsOf([toolCall('evm_commit_txs', {}, { commits })])

function stored(given) {
  const [chunk] = new ThreadLog().apply([{ receivedAt: 0, events: given }])
  return parseJson(stringifyJson(chunk.events)).map((event) => threadEventSchema.parse(event))
}

test('a review is stored once for the steps and once for the trace, and reads back whole', () => {
  expect(stringifyJson(stored(events)).split(warning)).toHaveLength(3)
  expect(fold(stored(events)).turns).toEqual(fold(events).turns)
  for (const id of ids)
    expect(fold(stored(events)).steps.get(id).review.warnings).toEqual([warning])
})

test('a step that another tab stored ahead of its review still has it', () => {
  const thread = fold(stored(stored(events).toReversed()))
  expect(ids.map((id) => thread.steps.get(id).review.warnings)).toEqual(ids.map(() => [warning]))
})

test('any text unfolds to the very same text', () => {
  const repeated = JSON.stringify({ note: `"}]\\${'x'.repeat(100)}` })
  const piece = fc.oneof(fc.constantFrom(repeated, ...'{}[]"\\, '), fc.json())
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = `[${repeated},${repeated},${pieces.join('')}`
    expect(unfoldRepeats(foldedTextSchema.parse(foldRepeats(text)))).toBe(text)
  })
  fc.assert(property, { seed: 1 })
})

test.each([
  { pieces: ['a'], order: [1] },
  { pieces: ['a'.repeat(100_000)], order: Array(2000).fill(0) },
])('a file cannot unfold into nonsense, or without end, case %#', (folded) => {
  expect(foldedTextSchema.safeParse(folded).success).toBe(false)
})
