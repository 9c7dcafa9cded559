import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { helpPages } from './help-pages.ts'

test.each([
  ['aomi-playground', []],
  ['test', ['test']],
])(
  'the help of %s leads with examples and the main flags, and has each flag once',
  async (name, args) => {
    const command = ['--import', 'tsx', 'src/cli/main.ts', ...args, '--help']
    const { stdout } = await promisify(execFile)(process.execPath, command)
    const flags = stdout.match(/(?<=^ {2})--[a-z-]+/gm)
    const { mainFlags } = helpPages[name]
    expect(stdout.split('\n\n')[2]).toMatch(/^Examples:/)
    expect(flags.slice(0, mainFlags.length)).toEqual(mainFlags)
    expect(flags).toEqual([...new Set(flags)])
    expect(flags).toEqual(expect.arrayContaining(['--provider-url', '--protocol']))
  },
)
