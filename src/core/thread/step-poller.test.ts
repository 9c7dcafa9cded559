import { expect, onTestFinished, test, vi } from 'vitest'
import { StepPoller } from './step-poller.ts'

/** Follows one request whose steps the backend has just described, and lists the reads. */
function follow(states, { changed = [], ...fields } = {}) {
  vi.useFakeTimers()
  const leaving = new AbortController()
  onTestFinished(() => {
    leaving.abort()
    vi.useRealTimers()
  })
  const steps = states.map((state, index) => ({ requestId: 'r', index, state, ...fields }))
  const poller = new StepPoller()
  const reads = []
  async function refresh(step) {
    reads.push(step.index)
    poller.note([{ type: 'step', step }])
    return changed.includes(step.index)
  }
  void poller.run({ steps: () => steps, refresh }, leaving.signal)
  poller.note(steps.map((step) => ({ type: 'step', step })))
  const after = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000).then(() => reads)
  return { poller, after }
}

test('of a batch under way, only the step in flight is read', async () => {
  expect(await follow(['confirmed', 'submitted', 'queued']).after(3)).toEqual([1, 1, 1])
})

test('a waiting request is read only once its follow-up begins, for as far as it changed', async () => {
  const { poller, after } = follow(['open', 'queued', 'queued'], { changed: [0] })
  expect(await after(600)).toEqual([])
  poller.note([{ type: 'turn', cause: 'r' }])
  expect(await after(600)).toEqual([0, 1])
})

test('a waiting request is read when its time is up', async () => {
  const { after } = follow(['open'], { expiresAt: Date.now() + 60_000 })
  expect(await after(55)).toEqual([])
  expect(await after(60)).toEqual([0])
})
