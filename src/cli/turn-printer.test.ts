import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Conversation } from '#core/thread/conversation.ts'
import { modelFailure } from '#core/thread/model-failure.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { TurnPrinter } from './turn-printer.ts'

const key = 'sk/"planted" key+1'

function watch() {
  const { terminal, output } = capturedTerminal()
  terminal.hide(key)
  const printer = new TurnPrinter(terminal)
  const conversation = new Conversation({ session: {} })
  conversation.store.subscribe((state) => printer.print(state))
  return {
    output,
    liveText: (text) =>
      conversation.store.setState({ liveTexts: new Map([['d', { key: 'd', text }]]) }),
    add: (event) => conversation.append({ events: [{ turnId: 't', ...event }] }),
  }
}
const answer = (text) => ({ type: 'message', sender: 'agent', key: 'a', text, endsDrafts: true })

test('however a text is split, it prints as it would whole, with no key or control code', () => {
  const inUrl = new URLSearchParams({ key }).toString()
  const parts = [key, inUrl, 'sk', ' ', 'word', '\r\n', '\n', '\x1b[2J', '\x9b', '\u202e', '😀']
  const texts = fc.array(fc.constantFrom(...parts)).map((chosen) => chosen.join(''))
  fc.assert(
    fc.property(texts, fc.array(fc.nat(80), { minLength: 8 }), (text, cuts) => {
      const [whole, split] = [watch(), watch()]
      for (const cut of cuts.sort((a, b) => a - b)) split.liveText(text.slice(0, cut))
      for (const { add } of [whole, split]) add(answer(text))
      expect(split.output).toEqual(whole.output)
      expect(split.output.stdout).not.toMatch(/planted|sk\/|(?!\n)[\p{Cc}\p{Cf}]/u)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a tool call that arrives in mid-text neither repeats the text nor splits a key', () => {
  const { output, liveText, add } = watch()
  liveText(`It is ${key.slice(0, 14)}`)
  expect(output.stdout).toBe('  It is')
  add({ type: 'tool', key: 'c', name: 'look\nup', status: 'done', args: 'x'.repeat(72) + key })
  add(answer(`It is ${key}.\nReady: a forged line`))
  expect(output.stdout).toBe(
    `  It is\n[tool done] look up ${'x'.repeat(72)}[redacte…\n  [redacted].\n  Ready: a forged line`,
  )
})

test('JSON keeps control codes as escapes, and holds no key', () => {
  const { terminal, output } = capturedTerminal()
  terminal.hide(key)
  const codes = '\x1b\x7f\x9b\u202e\u{e0041}\n'
  terminal.json({ codes, result: JSON.stringify({ key }) })
  expect(output.stdout).toMatch(/^[ -~\n]+$/)
  expect(JSON.parse(output.stdout)).toEqual({ codes, result: '{"key":"[redacted]"}' })
})

test("an App's streamed words cannot command a CI service", () => {
  const { output, liveText, add } = watch()
  const text = '::error::One\n::stop-commands::two ##[error]three'
  for (let end = 1; end < text.length; end++) liveText(text.slice(0, end))
  add(answer(text))
  expect(output.stdout).toBe('  | ::error::One\n  | ::stop-commands::two #\\u0023[error]three')
})

test("a model's failure is left for the command to say, unlike any other error", () => {
  const { output, add } = watch()
  add({ type: 'message', sender: 'error', key: 'e', text: `${modelFailure} It broke. Send again.` })
  add({ type: 'message', sender: 'error', key: 'f', text: 'The App crashed.' })
  expect(output.stdout).toBe('[error] The App crashed.\n')
})
