import { expect, test } from 'vitest'
import { readArguments, sampleArguments } from './tool-arguments.ts'

const sample = (schema) =>
  JSON.parse(sampleArguments({ name: 'tip', schema: JSON.stringify(schema) }))

test("arguments are pre-filled from a schema in schemars' style", () => {
  const leg = { $ref: '#/$defs/Leg' }
  const properties = {
    topic: { type: 'string' },
    count: { type: 'integer', format: 'uint8', minimum: 1 },
    note: { type: ['string', 'null'] },
    fast: { type: 'boolean', default: true },
    side: { allOf: [{ $ref: '#/$defs/Side' }] },
    leg,
    back: { anyOf: [leg, { type: 'null' }] },
    extra: { type: 'string' },
  }
  const $defs = {
    Side: { oneOf: [{ const: 'buy' }, { const: 'sell' }] },
    Leg: {
      type: 'object',
      properties: { via: { type: 'array' }, unit: { enum: ['wei'] }, next: leg },
      required: ['via', 'unit', 'next'],
    },
  }
  expect(
    sample({ type: 'object', properties, required: ['topic', 'count', 'side', 'leg'], $defs }),
  ).toEqual({
    topic: 'tip',
    count: 1,
    note: null,
    fast: true,
    side: 'buy',
    leg: { via: [], unit: 'wei', next: null },
    back: null,
  })
})

test.each([undefined, true, {}, { $ref: '#' }, { type: 'array' }])(
  '%j gives an empty object',
  (schema) => {
    expect(sample(schema)).toEqual({})
  },
)

test.each([
  ['{coin: "eth"}', 'not JSON'],
  ['', 'not JSON'],
  ['null', 'not an object'],
  ['[1]', 'not an object'],
])('%j is refused', (text, reason) => {
  expect(() => readArguments(text)).toThrow(reason)
})
