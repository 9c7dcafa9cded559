import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { appNoticeOf } from '../review/app-notice.ts'
import { isSameCall } from '../thread/request.ts'
import { Journal } from './journal.ts'
import { account } from './testing/model-chain.ts'
import { keyOf, ModelWorld } from './testing/model-world.ts'

const accounts = ['key', 'relayed', 'safe', 'safe with proposal ids']
/** A wallet may offer bundles, and then answer that it takes none. */
const bundling = [undefined, 'atomic', 'split']
/** What a wallet does with a prompt. The last three send, and then say that they did not. */
// biome-ignore format: the honest, then the others
const choices = [
  'send', 'send', 'send', 'send', 'send and fail', 'fail', 'decline', 'lock',
  'send and decline', 'send unseen and decline', 'send and lock',
]
const numRuns = Number(process.env.MODEL_RUNS ?? 4000)
const seed = 20_260_101
const requestIds = ['batch', 'retry']

/** Each move has a weight, and acts in one tab on one request. */
// biome-ignore format: a table reads best with one row to a line
const moves = {
  commit: [10, (world, tab, id) => world.decide(tab, 'commit', id)],
  reject: [1, (world, tab, id) => world.decide(tab, 'reject', id)],
  check: [5, (world, tab, id) => world.call(tab, 'resume', keyOf(id))],
  dismiss: [1, (world, tab, id) => world.call(tab, 'dismiss', keyOf(id))],
  disown: [1, (world, tab, id) => world.call(tab, 'disown', keyOf(id))],
  enterHash: [1, (world, tab, id) => world.call(tab, 'enterHash', keyOf(id), world.chain.mined.at(-1)?.hash ?? '0x1')],
  reload: [3, (world, tab) => world.reload(tab)],
  mine: [8, ({ chain }) => chain.mine()],
  revert: [1, ({ chain }) => chain.mine('reverted')],
  mineOpaquely: [1, ({ chain }) => chain.mine('success', { isOpaque: true })],
  speedUp: [2, ({ chain }) => chain.replace()],
  cancel: [1, ({ chain }) => chain.replace({ to: account, value: 0n, data: '0x' })],
  replace: [1, ({ chain }) => chain.replace({ to: account, value: 7n, data: '0x' })],
  drop: [2, ({ chain }) => chain.drop()],
  changeCall: [1, ({ backend }) => backend.changeLastCall()],
  tamper: [1, ({ backend }) => { backend.isTampering = !backend.isTampering }],
  fillDisk: [3, ({ faults }) => { faults.write += 2 }],
  failRead: [1, ({ faults }) => faults.read++],
  failRpc: [1, ({ faults }) => faults.rpc++],
  forgetBundle: [1, ({ faults }) => { faults.status += 3 }],
  refuseSwitch: [1, ({ faults }) => faults.prepare++],
  loseRequest: [1, ({ faults }) => faults.request++],
  loseAnswer: [2, ({ faults }) => faults.answer++],
}

const weighted = Object.entries(moves).flatMap(([name, [weight]]) => Array(weight).fill(name))
const schedules = fc.record({
  grantsOnce: fc.boolean(),
  isFinal: fc.boolean(),
  account: fc.constantFrom('key', 'key', ...accounts),
  bundles: fc.constantFrom(...bundling),
  size: fc.integer({ min: 1, max: 3 }),
  walletPlan: fc.array(fc.constantFrom(...choices), { maxLength: 4 }),
  // A move, its tab and request, how many requests are served after it, and which goes first.
  script: fc.array(
    fc.tuple(
      fc.constantFrom(...weighted),
      fc.nat(1),
      fc.constantFrom('batch', 'batch', 'retry'),
      fc.nat(9),
      fc.nat(2),
    ),
    { maxLength: 30, size: 'max' },
  ),
})

/** The faults end, the chain mines what it holds, and both tabs check and report. */
async function recover(world) {
  for (const kind of Object.keys(world.faults)) world.faults[kind] = 0
  const drain = async () => {
    do world.chain.mine()
    while ((await world.tick()) || world.chain.pool.has(world.chain.mined.length))
  }
  await drain()
  for (const tab of [0, 1, 0]) {
    for (const id of requestIds) world.call(tab, 'resume', keyOf(id))
    await drain()
  }
}

const isGivenUp = (state) => state === 'dismissed' || state === 'disowned'

function* breachesAtRest(world) {
  const { stored, answers, backend, chain } = world
  const records = [...stored.values()]
  if (records.some(({ running, notice }) => running || notice === 'due')) yield 'work was left over'
  const steps = records.flatMap((record) => record.steps)
  // Where the App can no longer hear, the card has to say so, and the user carries the news.
  const isOwned = ({ requestId }) => appNoticeOf(world.cardOf(requestId))?.state === 'impossible'
  const told = steps.map(({ request, progress }) =>
    isOwned(request) ? progress : backend.learnt.get(request.id),
  )
  const toldLanded = steps.flatMap(({ request: { index } }, at) =>
    told[at]?.state === 'confirmed' ? `${told[at].hash} ${index}` : [],
  )
  if (new Set(toldLanded).size < toldLanded.length) yield 'one transaction counted for two steps'

  for (const [index, { request, progress }] of steps.entries()) {
    const { state, hash, bundleId } = progress
    const answer = answers.get(request.id)
    const isKept = {
      send: hash ?? bundleId,
      decline: progress.refused === 'rejected',
      lock: progress.refused === 'failed',
    }
    // While an answer is unsaved, another tab may credit a transaction to the wrong one of two
    // steps with the same call. It still counts once, which the checks around this one hold to.
    const isSwapped =
      answer?.wasOvertaken &&
      steps.some(
        (twin) =>
          twin.request.id !== request.id &&
          isSameCall(twin.request.payload, request.payload) &&
          (hash || (answer.hash && twin.progress.hash === answer.hash)),
      )
    if (answer && !isKept[answer.choice] && !isSwapped) yield "the wallet's answer was lost"
    if (state === 'opening' || state === 'prompting') yield 'a step was left open'
    const isNews = !['untouched', 'unknown', 'dismissed'].includes(state)
    if (isNews && (told[index]?.state !== state || told[index].hash !== hash))
      yield 'the App was not told'

    const own = chain.mined.find(({ stepIds }) => stepIds.includes(request.id))
    const isCounted = own && told.some((news) => news?.hash === own.hash && news !== told[index])
    if (own && backend.calledRejected.has(request.id) && !isCounted)
      yield 'a mined send was reported as rejected'
    // Nothing shows that a transaction which cannot be seen into was this step's.
    const isPaid = own?.status === 'success' && !own.isOpaque && !isCounted
    if (isPaid && backend.holdsAsRefused.has(request.id)) {
      const { status } = world.cardOf(request.requestId).steps[request.index]
      const isSaid = status === 'Unknown' || (status === 'Confirmed' && isOwned(request))
      if (!isSaid)
        yield 'the App believes that a mined send was refused, and the card does not say so'
      world.reached.add('refused too soon')
    }

    const landed = chain.landed(request.payload)
    if (state === 'confirmed' && !landed.some((sent) => sent.hash === hash))
      yield 'the App was told of a step that did not land'
    for (const sent of landed.filter(
      (each) => !toldLanded.includes(`${each.hash} ${request.index}`),
    )) {
      // Nothing is claimed for a nonce that was in use before the prompt, or where it cannot be
      // seen what a transaction did. A step that was given up on leaves it to one that was not.
      const hasTwinInDoubt = steps.some(
        (twin) =>
          isSameCall(twin.request.payload, request.payload) &&
          ['unknown', 'pending'].includes(twin.progress.state),
      )
      const isExcused = steps.some(
        ({ request: { payload }, progress: { state, nonce, refused } }) =>
          isSameCall(payload, request.payload) &&
          ['unknown', 'pending', 'dismissed', 'disowned', 'unestablished', refused].includes(
            state,
          ) &&
          (sent.isOpaque || nonce > sent.nonce || (isGivenUp(state) && hasTwinInDoubt)),
      )
      if (!isExcused) yield 'the App never learnt of a step that landed'
    }
  }
}

async function play({ walletPlan, script, ...setup }, JournalClass) {
  const world = new ModelWorld(setup, JournalClass)
  world.walletPlan = [...walletPlan]
  world.decide(0, 'commit', 'batch')
  for (const [move, tab, id, ticks, pick] of script) {
    for (let left = ticks; left > 0 && (await world.tick(pick)); left--);
    await setImmediate()
    moves[move][1](world, tab, id)
  }
  await recover(world)
  return { reached: world.reached, breaches: [...world.breaches, ...breachesAtRest(world)] }
}

// biome-ignore format: grouped by kind
const mustReach = [
  'confirmed', 'reverted', 'rejected', 'cancelled', 'replaced', 'mismatched', 'dismissed', 'unseen',
  'unknown to pending', 'opening to failed', 'opening to untouched', 'prompting to failed',
  'crash while opening', 'crash while prompting', 'crash while pending', 'crash while confirmed',
  'bundle confirmed', 'bundle reverted', 'bundle rejected', 'bundle failed', 'bundle unknown', 'bundle mismatched',
  'crash while a bundle is opening', 'crash while a bundle is prompting', 'crash while a bundle is pending',
  'prompting to opening', 'prompting to untouched', 'dismissed to pending', 'disowned', 'nonceSpent',
  'relayed confirmed', 'relayed reverted', 'unestablished', 'awaitsOwners',
  'rejected to pending', 'failed to pending', 'rejected to unknown', 'unknown to rejected',
  'refused and confirmed', 'refused too soon',
  'double click', 'two tabs', 'wallet: send and fail', 'wallet: fail',
  'failed read', 'failed write', 'failed rpc', 'failed request', 'failed answer', 'failed prepare',
]

test(`${numRuns} schedules send nothing twice or unseen, and lose no outcome`, async () => {
  const counts = new Map()
  await fc.assert(
    fc.asyncProperty(schedules, async (schedule) => {
      const { reached, breaches } = await play(schedule)
      for (const name of reached) counts.set(name, (counts.get(name) ?? 0) + 1)
      expect(breaches).toEqual([])
    }),
    { seed, numRuns },
  )
  expect(mustReach.filter((name) => (counts.get(name) ?? 0) < numRuns / 400)).toEqual([])
}, 600_000)

const setups = accounts.flatMap((account) =>
  bundling.flatMap((bundles) =>
    [true, false].map((grantsOnce) => ({ account, bundles, grantsOnce })),
  ),
)

test.each(setups)('a crash at every point of %o', async (setup) => {
  for (let point = 0, isOver = false; !isOver; point++) {
    const world = new ModelWorld({ ...setup, size: 2 })
    world.decide(0, 'commit', 'batch')
    for (let served = 0; served < point && !isOver; served++) {
      // Every other request finds the transaction still in the pool.
      if (served % 2) world.chain.mine()
      isOver = !(await world.tick())
    }
    await setImmediate()
    world.reload(0)
    await recover(world)
    // A click after the crash, and one for the step after a Safe's.
    for (const _ of [1, 2]) {
      world.decide(0, 'commit', 'batch')
      await recover(world)
    }
    expect([...world.breaches, ...breachesAtRest(world)]).toEqual([])
    const states = world.stored.get(keyOf('batch')).steps.map(({ progress }) => progress.state)
    const landed = world.backend.requests.batch.map(({ payload }) => world.chain.landed(payload))
    expect(landed.map(({ length }) => length)).toEqual(states.map((s) => Number(s === 'confirmed')))
    if (isOver) expect(states).toEqual(['confirmed', 'confirmed'])
  }
})

test('without the save before the prompt, a step is sent twice', async () => {
  class ForgetfulJournal extends Journal {
    async saveIntent(record) {
      const isPrompting = record.steps.some(({ progress }) => progress.state === 'prompting')
      return isPrompting ? record : super.saveIntent(record)
    }
  }
  const { failed } = await fc.check(
    fc.asyncProperty(schedules, async (schedule) => {
      const { breaches } = await play(schedule, ForgetfulJournal)
      return !breaches.includes('a step was sent twice')
    }),
    { seed, numRuns: 10_000, endOnFailure: true },
  )
  expect(failed).toBe(true)
}, 120_000)
