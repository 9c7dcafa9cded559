import { expect, onTestFinished, test } from 'vitest'
import { runJourney } from '../run-journey.ts'
import { startBench } from '../testing/bench.ts'
import { smokeJourney } from './smoke-journey.ts'
import { smokeRow } from './smoke-table.ts'

test('a turn that ends well, with a blank reply, is no pass', async () => {
  const { backend, guest, stop } = await startBench('g2')
  onTestFinished(stop)
  const blank = (event) => (event.sender === 'agent' ? { ...event, text: ' ' } : event)
  function session(...named) {
    const real = backend.session(...named)
    const muted = (page) => ({ ...page, events: page.events.map(blank) })
    return {
      ...real,
      send: async (...input) => muted(await real.send(...input)),
      follow: (follower) =>
        real.follow({
          ...follower,
          onLiveText() {},
          onPage: (page) => follower.onPage(muted(page)),
        }),
    }
  }
  const run = await runJourney(smokeJourney(), {
    backend: { ...backend, session },
    app: { name: 'swap' },
    signIn: async () => guest,
    needsAnswer: true,
    signal: new AbortController().signal,
  })
  expect(run.checks[0].observed).toBe('It ended with no answer')
  expect(smokeRow({ file: 'swap', runs: [run] })).toMatchObject({
    verdict: 'failed',
    answered: false,
    firstWordMs: undefined,
  })
})
