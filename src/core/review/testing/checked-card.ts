import { createClient, custom, http } from 'viem'
import { cardsOf } from '../../thread/cards.ts'
import { Conversation } from '../../thread/conversation.ts'
import { CardChecker } from '../card-checker.ts'
import { reviewCard } from '../review.ts'

/** A card of these calls with its checker, which reads the chain at `url`. The backend passes all. */
export function checkedCard({ url, chainId, from, calls, timeout = 15_000, ...options }) {
  const session = { simulate: async () => ({ verdict: 'passed', steps: [] }) }
  const conversation = new Conversation({ session })
  const staged = new Map(calls.map((call, id) => [id, { id: `${id}`, chainId, from, call }]))
  const card = () => cardsOf({ ...conversation.state.thread, staged })[0]
  const surroundings = () => ({
    facts: conversation.state.thread.facts.get(`${chainId}`) ?? {},
    abis: {},
    wallet: { address: from, chainId },
    unresolved: [],
    nativeSymbol: 'ETH',
    chainName: String,
    now: Date.now(),
  })

  const node = createClient({ transport: http(url, { retryCount: 0, timeout }) })
  const traffic = { requests: 0, roundTrips: 0 }
  let answered = 0
  /** A request is one trip further than the furthest whose answer had come when it was made. */
  async function request(asked) {
    const trip = answered + 1
    traffic.requests++
    traffic.roundTrips = Math.max(traffic.roundTrips, trip)
    try {
      return await node.request(asked)
    } finally {
      answered = Math.max(answered, trip)
    }
  }
  const client = () => createClient({ transport: custom({ request }, { retryCount: 0 }) })
  return {
    card,
    traffic,
    logged: () => [...conversation.state.thread.simulations.values()],
    checker: new CardChecker({ conversation, surroundings, client, ...options }),
    review: (changes = {}) => reviewCard({ ...card(), ...changes }, surroundings()),
  }
}
