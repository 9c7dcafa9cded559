import { expect, test } from 'vitest'
import { stringifyJson } from '../base/json.ts'
import { account } from './testing/model-chain.ts'
import { keyOf, ModelWorld, origin } from './testing/model-world.ts'

const statesOf = (world, id) => world.stored.get(keyOf(id))?.steps.map((s) => s.progress.state)
const newWorld = (size = 1, setup = {}) => new ModelWorld({ grantsOnce: false, size, ...setup })

async function settle(world) {
  while (await world.tick());
}

async function commit(world, id, choice = 'send') {
  world.walletPlan.push(choice)
  world.decide(0, 'commit', id)
  await settle(world)
}

test('Dismiss is not swallowed by a background check', async () => {
  const world = newWorld()
  await commit(world, 'batch', 'fail')
  world.call(1, 'resume', keyOf('batch'))
  world.call(0, 'dismiss', keyOf('batch'))
  await settle(world)
  expect(statesOf(world, 'batch')).toEqual(['dismissed'])
})

test('part of a batch cannot be committed', async () => {
  const world = newWorld(2)
  const [, second] = world.backend.requests.batch
  const refusal = expect(world.tabs[0].committer.commit(origin, [second], {})).rejects.toThrow(
    'Only part of this batch has arrived.',
  )
  await settle(world)
  await refusal
  expect(world.stored.size).toBe(0)
})

test.each([
  ['a new hash', false, 'replaced'],
  ['the same hash', true, 'unknown'],
])('a dropped payment that is asked for again with %s counts once', async (_, isSame, state) => {
  const world = newWorld()
  await commit(world, 'batch')
  const dropped = world.chain.pool.get(0)
  world.chain.drop()
  if (isSame) {
    world.chain.broadcast = () => world.chain.pool.set(0, dropped).get(0).hash
  }
  await commit(world, 'retry')
  world.chain.mine()
  for (const id of ['retry', 'batch']) world.call(0, 'resume', keyOf(id))
  await settle(world)
  expect([statesOf(world, 'batch'), statesOf(world, 'retry')]).toEqual([[state], ['confirmed']])
})

const progressOf = (world) => world.stored.get(keyOf('batch')).steps[0].progress

async function act(world, method, ...args) {
  world.call(0, method, keyOf('batch'), ...args)
  await settle(world)
}

async function commitAndMine(world, ...how) {
  world.decide(0, 'commit', 'batch')
  while (await world.tick()) world.chain.mine(...how)
}

test.each(['dismiss', 'disown'])('a prompt that is approved after %s is confirmed', async (way) => {
  const world = newWorld()
  await commit(world, 'batch', 'fail')
  await act(world, way)
  world.chain.broadcast({ calls: [world.backend.requests.batch[0].payload] })
  world.chain.mine()
  await act(world, 'resume')
  expect(progressOf(world)).toMatchObject({ state: 'confirmed', told: 'sent' })
})

test("the App hears of a rejection on the user's word, but not of one that may be mined", async () => {
  const world = newWorld()
  await commit(world, 'batch', 'fail')
  await act(world, 'dismiss')
  expect(world.stored.get(keyOf('batch')).notice).toBe('none')
  await act(world, 'disown')
  expect(progressOf(world)).toMatchObject({ state: 'disowned', told: 'rejected' })
  expect(world.stored.get(keyOf('batch')).notice).toBe('sent')

  const sent = newWorld()
  await commit(sent, 'batch', 'send and fail')
  await act(sent, 'disown')
  expect(progressOf(sent).state).toBe('unknown')
  sent.chain.mine()
  await act(sent, 'disown')
  expect([progressOf(sent).state, sent.backend.calledRejected.size]).toEqual(['confirmed', 0])
})

test.each([
  ['another call', { to: account }, true],
  ['what may be the same call, edited', { value: 250n }, undefined],
])('a dismissed step whose nonce goes to %s', async (_, change, nonceSpent) => {
  const world = newWorld()
  await commit(world, 'batch', 'fail')
  await act(world, 'dismiss')
  world.chain.broadcast({ calls: [{ ...world.backend.requests.batch[0].payload, ...change }] })
  world.chain.mine()
  await act(world, 'resume')
  const progress = progressOf(world)
  expect([progress.state, progress.nonceSpent]).toEqual(['dismissed', nonceSpent])
})

test('an edit in the wallet that is then sped up is not taken for a replacement', async () => {
  const world = newWorld()
  const { broadcast } = world.chain
  world.chain.broadcast = ({ calls: [call] }, nonce) =>
    broadcast.call(world.chain, { calls: [{ ...call, value: 250n }] }, nonce)
  await commit(world, 'batch')
  world.chain.replace()
  world.chain.mine()
  await act(world, 'resume')
  expect(progressOf(world)).toMatchObject({ state: 'mismatched', hash: '0x2', told: 'doubt' })
})

test.each(['safe', 'safe with proposal ids'])('a %s awaits its owners', async (kind) => {
  const world = newWorld(1, { account: kind })
  world.chain.reader.relayedSince = () => Promise.reject(new Error('No logs here.'))
  world.reload(0)
  await commit(world, 'batch')
  expect(progressOf(world).awaitsOwners).toBe(true)
  world.chain.mine()
  await act(world, 'enterHash', world.chain.mined[0].hash)
  expect(progressOf(world)).toMatchObject({ state: 'confirmed', awaitsOwners: false })
})

test('a relayed send that cannot be seen into stops the batch, as possibly paid', async () => {
  const world = newWorld(2, { account: 'relayed' })
  await commitAndMine(world, 'success', { isOpaque: true })
  expect(statesOf(world, 'batch')).toEqual(['unestablished', 'untouched'])
  expect(progressOf(world)).toMatchObject({ hash: '0x1', told: 'doubt' })
})

test('a wallet that no longer offers the promised bundle is not opened', async () => {
  const world = newWorld(2)
  const authorisation = { wallet: { prepare: async () => {} }, way: 'atomic' }
  const refusal = expect(
    world.tabs[0].committer.commit(origin, world.backend.requests.batch, authorisation),
  ).rejects.toThrow('no longer offers')
  await settle(world)
  await refusal
})

test('each step is rechecked on the block of the receipt before it', async () => {
  const world = newWorld(3)
  await commitAndMine(world)
  expect(world.rechecks).toEqual([undefined, 1, 2])
})

test('ten times the steps cost at most twelve times the requests and the space', async () => {
  const costs = []
  for (const size of [5, 50]) {
    const world = newWorld(size)
    await commitAndMine(world)
    expect(statesOf(world, 'batch')).toEqual(Array(size).fill('confirmed'))
    const bytes = stringifyJson(world.stored.get(keyOf('batch'))).length
    costs.push([world.counts.rpc, world.counts.request, bytes])
  }
  const growth = costs[1].map((cost, index) => cost / costs[0][index])
  expect(Math.max(...growth), `${growth}`).toBeLessThanOrEqual(12)
})

test('a dismissed step is confirmed by the hash that the backend found', async () => {
  const world = newWorld(1, { account: 'relayed', grantsOnce: true })
  world.chain.reader.relayedSince = () => []
  world.reload(0)
  await commit(world, 'batch', 'send and fail')
  await act(world, 'dismiss')
  world.chain.mine()
  await act(world, 'resume')
  expect(progressOf(world).state).toBe('dismissed')
  world.backend.requests.batch[0].hash = world.chain.mined[0].hash
  await act(world, 'resume')
  expect(progressOf(world).state).toBe('confirmed')
})
