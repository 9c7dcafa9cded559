import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text as textOf } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { capturedTerminal } from './testing/captured-terminal.ts'

const text = '::error::a\n \t::add-mask::b\nsee ##[error]c, ###vso[task.complete] and std::fmt'

test.each([
  ['line', 'stdout'],
  ['warn', 'stderr'],
])('%s prints no command to a CI service', (method, stream) => {
  const { terminal, output } = capturedTerminal()
  terminal[method](text)
  expect(output[stream]).toBe(
    '| ::error::a\n \t| ::add-mask::b\nsee #\\u0023[error]c, ##\\u0023vso[task.complete] and std::fmt\n',
  )
})

test('JSON holds none either, and keeps its value', () => {
  const { terminal, output } = capturedTerminal()
  terminal.json({ text })
  expect(output.stdout).not.toMatch(/^\s*::|##\w*\[/m)
  expect(JSON.parse(output.stdout)).toEqual({ text })
})

test('a line that is written in pieces is guarded as a whole, and ended once', () => {
  const { terminal, output } = capturedTerminal()
  for (const piece of ['  ', '::a', ' ', '::b']) terminal.write(piece)
  terminal.warn('Reconnecting…')
  terminal.write(' ::c')
  terminal.endLine()
  terminal.endLine()
  expect(output.stdout).toBe('  | ::a ::b\n | ::c\n')
})

test('help for a reader that has left ends quietly', async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', 'chat', '--help'])
  child.stdout.destroy()
  const [stderr, [status]] = await Promise.all([textOf(child.stderr), once(child, 'exit')])
  expect(stderr).not.toContain('EPIPE')
  expect(status).toBe(0)
})
