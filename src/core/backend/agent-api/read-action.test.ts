import { expect, test } from 'vitest'
import { actionSchema, readAction } from './read-action.ts'

test.each([
  [null, undefined, 'open'],
  [4_000_000_000, '2099-01-01T00:00:00Z', 'open'],
  [1_000_000_000, undefined, 'expired'],
  [null, '1000000000', 'expired'],
  [null, '2001-01-01T00:00:00Z', 'expired'],
])('an Action that ends at %s, whose request ends at %s, is %s', (expires_at, expiresAt, state) => {
  const request = { type: 'sign', expiresAt }
  const action = actionSchema.parse({
    id: 'act_1',
    revision: 1,
    state: 'pending',
    expires_at,
    request,
  })
  expect(readAction(action)[0].state).toBe(state)
})
