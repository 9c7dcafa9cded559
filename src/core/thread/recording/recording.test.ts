import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import { Player } from '../../backend/replay/player.ts'
import { createReplayBackend } from '../../backend/replay/replay-backend.ts'
import { toMarkdown } from '../../review/recording/to-markdown.ts'
import { Conversation } from '../conversation.ts'
import { ThreadLog } from '../thread-log.ts'
import { recordThread } from './record-thread.ts'
import { parseRecording, stringifyRecording } from './recording.ts'

const versionOne = readFileSync('e2e/fixtures/recording-v1.json', 'utf8')
const about = { title: 'A demo', app: 'swap', protocol: 'g2', chains: [] }
const record = (events, secrets = []) => recordThread([{ receivedAt: 0, events }], about, secrets)

test.for([1, 2])('version %i opens whole: writing it out again loses nothing', (version) => {
  const text = readFileSync(`e2e/fixtures/recording-v${version}.json`, 'utf8')
  expect(JSON.parse(stringifyRecording(parseRecording(text)))).toEqual(JSON.parse(text))
})

test.each([
  [versionOne.slice(0, 5000), 'it was cut short'],
  ['{"user_story":"A journey"}', 'This is JSON, but not a recording.'],
  [versionOne.replace('"version": 1', '"version": 3'), 'made by a newer playground'],
  [versionOne.replace('"type":"message"', '"type":"script"'), 'This recording is damaged.'],
  [' '.repeat(50_000_001), 'at most 50 MB'],
])('a bad file is refused with its cause, case %#', (text, message) => {
  expect(() => parseRecording(text)).toThrow(message)
})

test('a signature is gone from results and from the calldata that carries it in parts', () => {
  const [r, s] = ['ab'.repeat(32), 'cd'.repeat(32)]
  const call = { to: `0x${'1'.repeat(40)}`, value: 0n, data: `0xd505accf${r}${s}` }
  const text = stringifyRecording(
    record([
      {
        type: 'tool',
        key: 'a',
        status: 'done',
        args: JSON.stringify({ sig: `0x${r}${s}1b`.toUpperCase() }),
        result: JSON.stringify({ signed_transaction: `0x${'ef'.repeat(90)}` }),
      },
      { type: 'staged', staged: { id: 'evm:1', call } },
    ]),
  )
  expect(text).not.toMatch(/abab|cdcd|efef/i)
  expect(parseRecording(text).frames[0].events[1].staged.call.data).toBe(
    `0xd505accf${'0'.repeat(128)}`,
  )
})

test("a smart account's long signature is gone from a tool's arguments", () => {
  const signature = `0x${'ab'.repeat(320)}`
  const recording = record([
    { type: 'outcome', outcome: { steps: [{ progress: { signature } }] } },
    { type: 'tool', key: 'a', status: 'done', args: JSON.stringify({ proof: signature }) },
  ])
  expect(JSON.stringify(recording)).not.toContain('abab')
})

test('no text becomes HTML, an image or a script link in the Markdown', () => {
  const pieces = [
    '<img src=x>',
    '![a](http://x/y)',
    '![a][b]',
    '[b]: http://x',
    '[c](javascript:x)',
    '```',
    '````',
    '`',
    '\n',
    '\r',
    '\n\n',
    '\t',
    '    ',
    '> ',
    '\\',
    'text',
  ]
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 8 })
    .map((parts) => parts.join(''))
  const nodes = (node) => [node, ...(node.children ?? []).flatMap(nodes)]
  fc.assert(
    fc.property(texts, texts, texts, (first, second, third) => {
      const markdown = toMarkdown(
        record([
          { type: 'message', key: 'a', sender: 'user', text: third },
          { type: 'message', key: 'b', sender: 'agent', text: first },
          { type: 'message', key: 'c', sender: 'agent', text: second },
          { type: 'tool', key: 'd', status: 'done', name: first, label: second, result: third },
        ]),
      )
      const active = nodes(fromMarkdown(markdown)).filter(
        ({ type, url }) => /html|image/.test(type) || url?.startsWith('javascript'),
      )
      expect(active).toEqual([])
    }),
    { seed: 11, numRuns: 1500 },
  )
})

test('wherever the player is moved, the thread is that of the scenes up to there', () => {
  const recording = parseRecording(versionOne)
  const entriesOf = ({ turns }) => [...turns.values()].map(({ entries, state }) => [state, entries])
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.nat(30_000), fc.constantFrom('back', 'on'))), (moves) => {
      const player = new Player(recording)
      const leave = new AbortController()
      const session = createReplayBackend(recording, player).session('', {})
      const begin = () => {
        const fresh = new Conversation({ session })
        void fresh.follow(leave.signal)
        return fresh
      }
      let conversation = begin()
      for (const move of moves) {
        const { take } = player.store.getState()
        if (typeof move === 'number') player.seek(move)
        else player.step(move === 'on' ? 1 : -1)
        if (player.store.getState().take !== take) conversation = begin()
      }
      leave.abort()
      const expected = new ThreadLog()
      expected.apply(
        player.scenes
          .slice(0, player.store.getState().shown)
          .map(({ events }) => ({ receivedAt: 0, events })),
      )
      expect(entriesOf(conversation.state.thread)).toEqual(entriesOf(expected.thread))
    }),
    { seed: 3, numRuns: 100 },
  )
})

test('a replay never grants leave to open a wallet', async () => {
  const recording = parseRecording(versionOne)
  const session = createReplayBackend(recording, new Player(recording)).session('', {})
  await expect(session.openAttempt({}, '')).rejects.toThrow('This is a recording.')
})
