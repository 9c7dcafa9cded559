import { expect, onTestFinished, test, vi } from 'vitest'
import { shareGuest } from './share-guest.ts'

test('a guest is renewed once when refused, and once when half of its life has passed', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  let count = 0
  const guest = () => ({ token: `token-${count++}`, expiresAt: Date.now() + 1000 })
  const signIn = shareGuest(guest(), async () => guest())
  const twice = async (refused) =>
    (await Promise.all([signIn(refused), signIn(refused)])).map(({ token }) => token)

  expect(await twice()).toEqual(['token-0', 'token-0'])
  expect(await twice('token-0')).toEqual(['token-1', 'token-1'])
  expect(await twice('token-0')).toEqual(['token-1', 'token-1'])
  vi.advanceTimersByTime(501)
  expect(await twice()).toEqual(['token-2', 'token-2'])
})
