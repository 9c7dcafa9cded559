import type { Address } from 'viem'
import { getCode } from 'viem/actions'
import { addressSchema } from '../base/address.ts'
import { shortHex } from '../base/format.ts'
import { absentContract } from '../base/playground-limit.ts'
import { parseTypedData } from '../evm/messages/typed-data.ts'
import type { Card } from '../thread/cards.ts'
import type { JourneyChain } from './journey-chain.ts'
import type { Journey } from './journey-schema.ts'

const payloadsOf = (cards: Card[]) =>
  cards.flatMap(({ steps }) => steps.flatMap(({ payload }) => payload ?? []))

/** Where the calls go. A plain payment counts, since a contract may be what receives it. */
export const targetsOf = (cards: Card[]): Address[] =>
  payloadsOf(cards).flatMap((payload) => (payload.kind === 'call' ? payload.to : []))

/** What is sent data, and so is meant to be a contract. */
export const calleesOf = (cards: Card[]): Address[] =>
  payloadsOf(cards).flatMap((payload) =>
    payload.kind === 'call' && payload.data !== '0x' ? payload.to : [],
  )

/** What the cards call, or would have verify a signature. */
export const contractsOf = (cards: Card[]): Address[] => [
  ...calleesOf(cards),
  ...payloadsOf(cards).flatMap((payload) => {
    const domain = payload.kind === 'typed-data' ? parseTypedData(payload.json).domain : undefined
    return addressSchema.safeParse(domain?.verifyingContract).data ?? []
  }),
]

/**
 * What an empty chain lacks of the real one whose id it has. A call to such an address succeeds
 * and does nothing, which says nothing for the App or against it.
 */
export class AbsentContracts {
  #chain: JourneyChain | undefined
  #checkedTokens: Address[]
  #present = new Set<Address>()

  constructor(chain: JourneyChain | undefined, { x_checks = [] }: Journey) {
    this.#chain = chain
    this.#checkedTokens = x_checks.flatMap((check) =>
      check.type === 'balance_delta' && check.token !== 'native' ? check.token : [],
    )
  }

  async learn(cards: Card[]): Promise<void> {
    if (!this.#chain?.isEmpty) return
    const { client } = this.#chain
    const named = new Set([...targetsOf(cards), ...contractsOf(cards), ...this.#checkedTokens])
    for (const address of named) {
      if (!this.#present.has(address) && (await getCode(client, { address })))
        this.#present.add(address)
    }
  }

  /** Names one that is not known to be there, with the remedy. */
  among = (addresses: Address[]): string | undefined => {
    const id = this.#chain?.isEmpty && this.#chain.lentId
    const absent = addresses.find((address) => !this.#present.has(address))
    return id && absent ? absentContract(shortHex(absent), id) : undefined
  }
}
