import { expect, test, vi } from 'vitest'
import { runCall } from './run-call.ts'
import { call, ownAppsForFile } from './testing/own-app.ts'

// A tool's own failure is its result, so only a fault of the host's gets this far.
vi.mock('./run-call.ts', { spy: true })
const start = ownAppsForFile({ plain: {} })

test('a call that breaks is told to the model as a failure, and not as a Stop', async () => {
  vi.mocked(runCall).mockRejectedValueOnce(new Error('The chain is gone.'))
  const user = await start('plain', call('echo'))
  await user.ask('Go')
  await user.ask('What happened?')
  const told = user.requests[1].body.messages.find(({ role }) => role === 'tool')
  expect(told.content).toBe(
    'The turn failed while this ran. It may have taken effect. The cause: The chain is gone.',
  )
})
