import { expect, test } from 'vitest'
import { keyOf, ModelWorld, origin } from './testing/model-world.ts'

const statesOf = (world, id) => world.stored.get(keyOf(id))?.steps.map((s) => s.progress.state)
const newWorld = (size = 1) => new ModelWorld({ grantsOnce: false, size })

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
