import { expect, test } from 'vitest'
import { connectChain } from '../chain/chain.ts'
import { createEngine } from './engine.ts'
import { createLedger } from './ledger.ts'
import { Thread } from './thread.ts'

const newLedger = () => createLedger(connectChain({ id: 1, url: 'no chain' }))

test("only the latest ended runs are kept, and no earlier one reaches the user's chain", async () => {
  const ledger = newLedger()
  const engine = createEngine({ ledger, paceMs: 0 })
  const threads = engine.threadsOf('user')
  const seat = (id) => {
    threads.set(id, new Thread(id))
    return engine.seat(id, newLedger())
  }
  threads.set('chat', new Thread('chat'))
  seat('running')
  const ids = Array.from({ length: 80 }, (_, index) => `run ${index}`)
  for (const id of ids) await seat(id)()

  expect([...threads.keys()]).toEqual(['chat', 'running', ...ids.slice(-50)])
  const ledgers = new Set(ids.slice(0, -50).map(engine.ledgerOf))
  expect([ledgers.size, ledgers.has(ledger), engine.knows(ids[1])]).toEqual([1, false, true])
})
