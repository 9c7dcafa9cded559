import { expect, test } from 'vitest'
import { StepPrinter } from './step-printer.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'

test('a long wait and the thinking are told now and then, and never on stdout', () => {
  const { terminal, output } = capturedTerminal()
  const printer = new StepPrinter(terminal)
  const step = { index: 0, model: 'small', startedAt: 0, reasoning: '', state: 'waiting' }
  for (const now of [9000, 10_000, 11_000]) printer.print([step], now)
  printer.print([{ ...step, state: 'thinking', reasoning: 'Hm' }], 40_000)
  for (const now of [80_000, 81_000]) {
    printer.print([{ ...step, state: 'answered', reasoning: 'Hm.\nYes.', ms: 1 }], now)
  }
  expect(output.stdout).toBe('')
  expect(output.stderr.split('\n')).toEqual([
    '[model] Waiting for small · 10 s',
    '[model] small is thinking · 40 s',
    '[thinking, step 1] Hm. Yes.',
    '',
  ])
})
