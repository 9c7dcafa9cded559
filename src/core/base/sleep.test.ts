import { expect, test } from 'vitest'
import { sleep } from './sleep.ts'

test('a pause longer than any timer lasts until it is aborted', async () => {
  const signal = AbortSignal.timeout(30)
  await sleep(2 ** 40, signal)
  expect(signal.aborted).toBe(true)
})
