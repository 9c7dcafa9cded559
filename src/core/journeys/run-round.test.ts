import { afterAll, expect, test, vi } from 'vitest'
import { handMadeApp } from '#sandbox/testing/hand-made-app.ts'
import { runRound } from './run-round.ts'
import { journeyOf, startBench } from './testing/bench.ts'

const app = { ...handMadeApp(), secrets: [], reply: vi.fn(async () => 'Hello.') }
const { plugin } = app.own
const bench = await startBench('g2', { own: [app] })
afterAll(() => bench.stop())
const journey = journeyOf({ user_story: 'S', turns: [{ prompt: 'Hello' }] })

async function round(apps, { stopping = new AbortController(), listed = [], onEnd } = {}) {
  const ended = []
  app.reply.mockClear()
  await runRound(
    apps.map((name) => ({ app: name, journey })),
    {
      backend: bench.backend,
      sandbox: bench.info,
      signIn: async () => bench.guest,
      signal: stopping.signal,
      listed,
      onEnd(_job, run, hasStarted) {
        ended.push({ ...run, hasStarted })
        onEnd?.(run)
      },
    },
  )
  return ended
}

test("a job's error stops no other, and after a stop none starts", async () => {
  const stopping = new AbortController()
  const listed = ['1', '2'].map((id) => ({ id, name: 'twin' }))
  const onEnd = ({ verdict }) => verdict === 'passed' && stopping.abort()
  expect(await round(['twin', 'mine', 'mine'], { stopping, listed, onEnd })).toMatchObject([
    { verdict: 'error', error: { detail: '1, 2' }, hasStarted: true },
    { verdict: 'passed', hasStarted: true },
    { verdict: 'error', hasStarted: false },
  ])
  expect(app.reply).toHaveBeenCalledOnce()
})

test('a run waits for the build that is under way', async () => {
  vi.spyOn(plugin, 'status', 'get')
    .mockReturnValueOnce({ state: 'building' })
    .mockImplementationOnce(() => {
      plugin.build.id = 'second'
      return { state: 'loaded' }
    })
  expect(await round(['mine'])).toMatchObject([{ verdict: 'passed', release: '0.1.0+second' }])
})

test('a failed build is never judged by the last good one', async () => {
  const failed = { state: 'failed', message: 'mine does not build.', output: 'mismatched types' }
  vi.spyOn(plugin, 'status', 'get').mockReturnValue(failed)
  expect(await round(['mine'])).toMatchObject([
    { verdict: 'error', error: { hint: failed.message, detail: failed.output } },
  ])
  expect(app.reply).not.toHaveBeenCalled()
})
