import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { handMadeApp } from '#sandbox/testing/hand-made-app.ts'
import { readSteps } from '../backend/model/read-steps.ts'
import { withLaunchToken } from '../base/launch-token.ts'
import { CostLimit } from './cost-limit.ts'
import { htmlReport } from './reports/html-report.ts'
import { jsonReport } from './reports/json-report.ts'
import { junitReport } from './reports/junit-report.ts'
import { startBench } from './testing/bench.ts'

const cent = 10_000_000n
const latest = {}

function addStep(turn, fields) {
  const { thread } = Object.assign(latest, { thread: turn.thread })
  const index = thread.modelSteps.length
  thread.modelSteps.push({
    ...{ index, turnId: turn.id, model: 'small', added: [], reasoning: '', text: '', calls: [] },
    ...{ state: 'answered', startedAt: Date.now(), ms: 1 },
    ...(index === 0 && { system: 'Be brief.', tools: [] }),
    ...fields,
  })
}

const priced = { tokens: { input: 1000, cached: 400, output: 20 }, cost: cent }
const scripts = {
  once(turn) {
    addStep(turn, priced)
    const call = { name: 'echo', label: 'Echo', args: { thread: turn.thread.id } }
    turn.record({ kind: 'tool', callId: 'a', call, result: { text: 'word '.repeat(1000) } })
  },
  many: (turn) => Array.from({ length: 45 }, () => addStep(turn, priced)),
  unpriced: (turn) => addStep(turn, { tokens: priced.tokens }),
  async endless(turn) {
    for (;;) await turn.pause(20).then(() => addStep(turn, priced))
  },
  stalledModel(turn) {
    addStep(turn, { state: 'waiting', ms: undefined })
    return turn.pause(60_000)
  },
  stalledTool(turn) {
    addStep(turn, { state: 'called-tools' })
    return turn.pause(60_000)
  },
}

function benchOn(protocol) {
  const world = {}
  async function reply({ turn }, prompt) {
    await scripts[prompt](turn)
    return 'Done.'
  }
  beforeAll(async () => {
    Object.assign(
      world,
      await startBench(protocol, { own: [{ ...handMadeApp(), secrets: [], reply }] }),
    )
  })
  afterAll(() => world.stop())
  const play = (prompt, options, turn) =>
    world.run({ user_story: 'Story', x_app: 'mine', turns: [{ prompt, ...turn }] }, options)
  return { world, play }
}

describe.each(['g2', 'june'])('on %s', (protocol) => {
  const { world, play } = benchOn(protocol)

  test('a run adds up its steps, and a poll asks only for those that may change', async () => {
    const { verdict, error, usage } = await play('many')
    expect([verdict, error]).toEqual(['passed', undefined])
    const tokens = { input: 45_000, cached: 18_000, output: 900 }
    expect(usage).toEqual([
      { model: 'small', steps: 45, tokens, uncountedSteps: 0, costUsd: 0.45, unpricedSteps: 0 },
    ])

    const asked = []
    const send = withLaunchToken(world.info, (url, init) => {
      asked.push(new URL(url).searchParams.get('from'))
      return fetch(url, init)
    })
    const source = { backendUrl: world.info.backendUrl, sessionId: latest.thread.id, fetch: send }
    const log = await readSteps(source)
    expect(log.steps[44].system).toBe('Be brief.')
    expect(await readSteps(source, log)).toBe(log)
    expect(asked).toEqual(['0', '20', '40', '45'])
    await expect(readSteps({ ...source, fetch })).rejects.toMatchObject({ code: 'other-launch' })
    // As after a restart, when the sandbox no longer has what was read.
    expect((await readSteps({ ...source, sessionId: 'gone' }, log)).steps).toEqual([])
  })
})

describe('a round', () => {
  const { play } = benchOn('g2')

  test('every report has its tokens, cost and calls, redacted and cut', async () => {
    const runs = [await play('once'), await play('unpriced')]
    const results = [{ file: 'a', runs }]
    const [call] = runs[0].calls
    expect(call.args).toBe('{"thread":"[redacted]"}')
    expect(call.result).toMatch(/^.{1990,2000}…$/)
    expect(jsonReport(results).usage).toMatchObject([{ costUsd: 0.01, unpricedSteps: 1 }])
    expect(junitReport(results)).toContain('name="small.costUsd" value="unknown"')
    expect(junitReport(results)).toContain('Arguments: {&#34;thread')
    for (const text of ['2,000 in (800 cached), 40 out', 'at least $0.01', 'cost unknown', 'word'])
      expect(htmlReport(results)).toContain(text)
  })

  test('no run starts once the limit is spent', async () => {
    const costLimit = new CostLimit(2n * cent)
    const runs = []
    for (let count = 0; count < 3; count++) runs.push(await play('once', { costLimit }))
    expect(runs.map(({ verdict }) => verdict)).toEqual(['passed', 'passed', 'error'])
    expect(runs[2].error.message).toBe('The round was stopped at $0.02, since --max-cost is $0.02.')
    expect(runs[2].usage).toBeUndefined()
  })

  test.each([
    ['endless', 'since --max-cost is $0.03'],
    ['unpriced', 'cannot be kept: what small costs is not known'],
  ])('the limit stops an %s run', async (prompt, reason) => {
    const { verdict, error } = await play(prompt, { costLimit: new CostLimit(3n * cent) })
    expect([verdict, error.message]).toEqual(['error', expect.stringContaining(reason)])
    expect(latest.thread.activeTurn).toBeUndefined()
  })

  test("a stalled model is no failure of the App's, and a stalled tool is", async () => {
    const [model, tool] = await Promise.all(
      ['stalledModel', 'stalledTool'].map((prompt) => play(prompt, {}, { timeout_seconds: 1 })),
    )
    expect([model.verdict, tool.verdict]).toEqual(['error', 'failed'])
    expect(model.error.message).toBe('The turn ran out of time waiting for small.')
  })
})
