import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readAnswer } from './read-answer.ts'

test('a value is cut out whole, however its envelope is laid out', () => {
  const indent = fc.constantFrom(0, 2)
  const property = fc.property(fc.jsonValue(), fc.jsonValue(), indent, (value, other, spaces) => {
    const read = (envelope) => readAnswer('tool', JSON.stringify(envelope, null, spaces))
    const ready = read({ other, result: { Ok: value, 'a:,}': other }, status: 'ready' })
    const update = read({ status: 'update', has_more: true, other: { value: other }, value })
    for (const json of [ready.answer.json, update.json]) {
      expect(JSON.stringify(JSON.parse(json))).toBe(JSON.stringify(value))
    }
  })
  fc.assert(property, { seed: 1 })
})

test('an execution id keeps all of its 64 bits', () => {
  const text = '{"status":"async_queued","execution_id":18446744073709551615}'
  expect(readAnswer('tool', text)).toEqual({ kind: 'queued', executionId: 2n ** 64n - 1n })
})

test.for(['null', '[]', '{"status":"ready","result":{}}', '{"status":"update","has_more":false}'])(
  '%s is no answer',
  (text) => {
    expect(readAnswer('tool', text).answer.error).toContain("not an answer of Aomi's SDK")
  },
)
