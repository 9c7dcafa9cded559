import { expect, test } from 'vitest'
import { layOutSteps, stepsOfTurn } from './lay-out-steps.ts'

const step = (fields) => ({ turnId: 'a', added: [], text: '', calls: [], ...fields })

test("the axis has the sandbox's milliseconds, and a row has its own share", () => {
  const entries = [
    { type: 'tool', key: 'call', name: 'quote' },
    { type: 'message', key: 'reply', sender: 'agent', text: 'Done.' },
  ]
  const { spans, rows } = layOutSteps({ entries }, [
    step({ startedAt: 1000, ms: 340, calls: [{ name: 'quote', startedAt: 1345, ms: 55 }] }),
    step({ startedAt: 1400, ms: 120, text: 'Done.' }),
  ])
  expect(spans).toEqual([
    { on: 'model', from: 0, to: 340 },
    { on: 'host', from: 340, to: 345 },
    { on: 'tool', from: 345, to: 400 },
    { on: 'model', from: 400, to: 520 },
  ])
  expect(Object.fromEntries(rows)).toEqual({ call: [spans[0], spans[2]], reply: [spans[3]] })
})

test("a turn that the protocol did not name never gets another turn's steps", () => {
  const turns = ['one', 'two'].map((text) => ({
    id: text,
    entries: [{ type: 'message', sender: 'user', text }],
  }))
  const steps = ['one', 'two'].map((text) =>
    step({ turnId: `turn_${text}`, added: [{ from: 'user', text }] }),
  )
  expect(stepsOfTurn(turns[1], turns, steps)).toEqual([steps[1]])
  expect(stepsOfTurn(turns[0], turns, steps.slice(1))).toEqual([])
  expect(stepsOfTurn(turns[0], turns, steps.toReversed())).toEqual([])
})
