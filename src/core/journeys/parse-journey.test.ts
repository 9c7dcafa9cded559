// As a model's package does. It changes zod's wording, and must not change ours.
import 'zod'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { exportForAomi } from './export-for-aomi.ts'
import { journeyJsonSchema } from './journey-schema.ts'
import { parseJourney } from './parse-journey.ts'
import { journeyOf, shippedApps, shippedText } from './testing/bench.ts'

const samples = new URL('../../../../shared/journeys/', import.meta.url)
const hasSamples = existsSync(samples)
if (!hasSamples) console.warn(`Aomi's journeys are not at ${samples}, so their test is skipped.`)

const seeded = { seed: 5, numRuns: 150 }
const clean = shippedText('swap')
const small = (rest) => JSON.stringify({ user_story: 'S', turns: [{ prompt: 'Hi' }], ...rest })

test.skipIf(!hasSamples && !process.env.CI)("Aomi's own files open as what they are", () => {
  const exceptions = {
    'geckoterminal.test.json': 'draft',
    'cow.legacy-app_test.json': 'older-format',
  }
  const names = readdirSync(samples).filter((name) => name.endsWith('.json'))
  expect(names).toEqual(expect.arrayContaining(Object.keys(exceptions)))
  for (const name of names) {
    const parsed = parseJourney(readFileSync(new URL(name, samples), 'utf8'))
    expect(parsed.kind, name).toBe(exceptions[name] ?? 'runnable')
    if (parsed.kind === 'runnable') expect(parsed.findings, name).toEqual([])
  }
})

describe('files as people save them', () => {
  const habits = [
    (text) => text.replace(/([\]}"])(\n\s*[\]}])/g, '$1,$2'),
    (text) => text.replace('"turns"', '// The chat\n/* in order */ "turns"'),
    (text) => text.replace('31337', '"31337"'),
    (text) => text.replace(/0x(\w{40})/g, (_, digits) => `0x${digits.toUpperCase()}`),
    (text) => text.replace('"-10000000"', '-10000000'),
    (text) => text.replace('"prompt"', '"timeout_seconds": null, "prompt"'),
    (text) => text.replace('"swap"', '" swap "').replace('"get_quote"', '"get_quote "'),
    (text) => text.replace(/"\w+":/g, (key) => key.toUpperCase()),
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => `\ufeff${text}`,
  ]

  test('any mix of habits reads as the clean file does', () => {
    for (const habit of habits) expect(habit(clean)).not.toBe(clean)
    const expected = parseJourney(clean)
    const readsAlike = fc.property(fc.subarray(habits), (chosen) => {
      expect(parseJourney(chosen.reduce((text, habit) => habit(text), clean))).toEqual(expected)
    })
    fc.assert(readsAlike, seeded)
  })

  test('a damaged file is read or explained, and never throws', () => {
    const edits = [fc.nat(clean.length), fc.nat(40), fc.oneof(fc.string(), fc.json())] as const
    const isExplained = fc.property(...edits, (at, length, text) => {
      const { kind, findings } = parseJourney(clean.slice(0, at) + text + clean.slice(at + length))
      expect(findings.some(({ level }) => level === 'error')).toBe(kind === 'invalid')
    })
    fc.assert(isExplained, { ...seeded, numRuns: 500 })
  })

  test('a large amount keeps every digit', () => {
    const text = clean.replace('"-10000000"', '-1000000000000000001')
    expect(journeyOf(text).x_checks).toContainEqual(
      expect.objectContaining({ delta: -1000000000000000001n }),
    )
  })

  test.each([
    ['\ufeff{\r\n  "user_story": "S"\r\n  "turns": []\r\n}', /comma expected/, 3, 3],
    ['{\n"user_story": "S",\n "user_story": "T"}', /given twice/, 3, 2],
    ['{"user_story": "S",\n"turns": [\n  {"prompt": 4}]}', /turns\[0\]\.prompt/, 3, 4],
    ['['.repeat(100_000), /64 levels/, 1, 65],
  ])('a fault names its line and column (%#)', (text, message, line, column) => {
    expect(parseJourney(text)).toMatchObject({
      kind: 'invalid',
      findings: [{ message: expect.stringMatching(message), line, column }],
    })
  })

  test.each([
    [small({ user_story: 'é'.repeat(500_000) }), /over 1 MB/],
    [small({ final_assertion: { max_turns: 'N/A' } }), /max_turns: Expected a whole number/],
    [' ', /empty/],
    [small({ Turns: [] }), /Turns and turns are one key/],
    ['{"user_story": "S", "turn": [{"prompt": "Hi"}]}', /The nearest is turns/],
    [small({ x_checks: [{ type: 'answer' }] }), /Give contains/],
    [small({ x_checks: [{ type: 'answer', matches: '(a' }] }), /regular expression/],
    [small({ x_checks: [{ type: 'answer', matches: 'a(?!b)' }] }), /no lookaround/],
    ['[]', /one JSON object/],
    [small({ x_checks: [{ type: 'nothing_staged', turn: 2 }] }), /no turn 2/],
    [small({ x_checks: [{ type: 'balance' }] }), /one of tool_order, /],
    [small({ x_checks: [{ type: 'tool_arguments', tool: 'a' }] }), /Give exists/],
    ...[
      [{ calls: 'all', equals: 1 }, /calls: Expected one of some, every, none/],
      [{ one_of: [] }, /one_of: Expected at least one value/],
      [{ one_of: 'a' }, /one_of: Expected a list/],
    ].map(([rest, why]) => [
      small({ x_checks: [{ type: 'tool_arguments', tool: 'a', ...rest }] }),
      why,
    ]),
    ...[
      [{ action: 'pay' }, /action: Expected one of send, approve/],
      [{ token: 'USDC' }, /token: Expected .*an address/],
      [{ amount: 480.5 }, /amount: Expected a whole number of base units/],
      [{ amount: '480.5' }, /amount: Expected a whole number of base units/],
      [{ recipient: '0x55' }, /recipient: Expected an address/],
    ].map(([rest, why]) => [small({ x_checks: [{ type: 'wallet_request', ...rest }] }), why]),
  ])('what cannot be run is refused with the reason (%#)', (text, message) => {
    const { kind, findings } = parseJourney(text)
    expect(kind).toBe('invalid')
    expect(findings[0]?.message).toMatch(message)
  })

  test('any unknown key in a turn is named with the nearest, but for notes and x_ keys', () => {
    const turn = { prompt: 'Hi', required_tools: ['a'], notExpected: [], note: 'N', x_own: 1 }
    expect(journeyOf(small({ turns: [turn] })).unknownChecks).toEqual([
      { path: 'turns[0].required_tools', nearest: 'expected_tools' },
      { path: 'turns[0].notExpected', nearest: expect.any(String) },
    ])
  })

  test('an unknown key is a note, and one that looks like a check is remembered', () => {
    const parsed = parseJourney(
      small({ author: 'A', final_assertion: { last_tool: 'a', remarks: 'b' } }),
    )
    expect(parsed).toMatchObject({
      journey: { unknownChecks: [{ path: 'final_assertion.last_tool' }] },
      findings: Array(3).fill({ level: 'note' }),
    })
  })
})

test('a seed without an address gets a note', () => {
  const { findings } = parseJourney(small({ wallet_seed: { address: null }, final_assertion: {} }))
  expect(findings).toMatchObject([{ level: 'note', message: expect.stringMatching(/no wallet/) }])
})

test.each(shippedApps)('the export of %s is plain JSON without our keys', (app) => {
  expect(parseJourney(shippedText(app)).findings).toEqual([])
  const { x_app: _, x_checks: __, ...theirs } = JSON.parse(shippedText(app))
  const wallet_seed = { ...theirs.wallet_seed, x_tokens: [] }
  const exported = exportForAomi(journeyOf({ ...JSON.parse(shippedText(app)), wallet_seed }))
  expect(exported).not.toContain('"x_')
  expect(JSON.parse(exported).turns).toEqual(theirs.turns)
  expect(journeyOf(exported)).toEqual(journeyOf(theirs))
})

test("the editor's schema has hover text", () => {
  expect(JSON.stringify(journeyJsonSchema())).toMatch(/"not_contains".*"no_serious_risks"/)
  expect(journeyJsonSchema()).toMatchObject({
    required: ['user_story'],
    properties: { x_app: { type: 'string', description: expect.stringContaining('App') } },
  })
})

test.each([
  [{ API: 'li.quest' }, 'x_endpoints.API: Expected a URL that starts with https:// or http://.'],
  [
    { API: 'https://a.invalid/?key=1' },
    'x_endpoints.API: Expected a URL with no password or query',
  ],
  [{ API: 'https://me:pw@a.invalid' }, 'A key belongs in a secret slot.'],
  [{ 'https://a.invalid': 'API' }, "Expected the name of a variable that holds a vendor's URL."],
  [
    { HTTPS_PROXY: 'https://a.invalid' },
    'x_endpoints.HTTPS_PROXY: Expected the name of a variable',
  ],
])('x_endpoints %j is refused', (x_endpoints, message) => {
  const parsed = parseJourney(JSON.stringify({ user_story: 'S', x_endpoints }))
  expect([parsed.kind, parsed.findings[0].message]).toEqual([
    'invalid',
    expect.stringContaining(message),
  ])
})
