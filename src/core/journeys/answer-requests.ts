import { type Card, cardsOf, isOpen } from '../thread/cards.ts'
import type { Conversation } from '../thread/conversation.ts'
import { type AbsentContracts, calleesOf } from './absent-contracts.ts'
import type { Judgement } from './checks/check.ts'
import { isSignature } from './checks/wallet-checks.ts'
import type { JourneyChain } from './journey-chain.ts'
import type { Callback } from './journey-schema.ts'
import type { JourneyWallet } from './journey-wallet.ts'

const isFailure = ({ status }: Callback) => status === 'failed' || status === 'rejected'

/** Whether a callback would tell the App of something that did not happen where it can see. */
export function isMadeUp(
  callback: Callback,
  chain: Pick<JourneyChain, 'kind'> | undefined,
): boolean {
  return (
    !isFailure(callback) && (callback.type !== 'wallet:tx_complete' || chain?.kind !== 'sandbox')
  )
}

/** The open requests that a callback is for. Where the protocol allows, staged calls become one. */
function addressedCards(conversation: Conversation, callback: Callback): Card[] {
  const { pending_tx_ids: ids, type, x_request } = callback
  const isListed = (stageId: string) =>
    !Array.isArray(ids) || ids.some((id) => new RegExp(`^evm:${id}(@|$)`).test(stageId))
  // Cards that are only staged come after the requests, so the first of them would be the next.
  const named = () => {
    const cards = cardsOf(conversation.state.thread).filter(({ state }) => state !== 'Discarded')
    return x_request ? cards.slice(x_request - 1, x_request) : cards
  }
  const open = () =>
    named().filter(
      (card) =>
        isOpen(card) &&
        card.steps.some(isSignature) === (type === 'wallet_eip712_response') &&
        (card.stageIds.length === 0 || card.stageIds.some(isListed)),
    )
  for (const card of open()) if (card.request.length === 0) conversation.requestStaged(card)
  return open().filter(({ request }) => request.length > 0)
}

interface Options {
  conversation: Conversation
  wallet: JourneyWallet
  chain: JourneyChain | undefined
  absent: AbsentContracts
}

/** Gives one of a turn's callbacks, and says whether the wallet could answer as the journey wants. */
export async function answerRequests(
  callback: Callback,
  { conversation, wallet, chain, absent }: Options,
): Promise<Judgement> {
  const cards = addressedCards(conversation, callback)
  if (cards.length === 0)
    return { holds: false, observed: 'The App had asked the wallet for nothing of that kind' }
  if (isFailure(callback)) {
    for (const card of cards) await wallet.reject(card)
    return { holds: true, observed: 'Rejected' }
  }

  const stateOf = ({ key }: Card) =>
    cardsOf(conversation.state.thread).find((card) => card.key === key)?.state
  for (const card of cards) {
    const refusal =
      card.blockedBy ??
      card.steps.flatMap(({ payload }) =>
        payload?.kind === 'unsupported' ? payload.reason : [],
      )[0]
    if (refusal) return { holds: false, observed: refusal }
    // It would be mined and do nothing, and the App would act on a success that never was.
    const lack = absent.among(calleesOf([card]))
    if (lack) return { holds: undefined, observed: lack }
    if (isMadeUp(callback, chain)) {
      if ((await wallet.rehearse(card)) === false)
        return {
          holds: false,
          observed: 'It did not succeed on the fork, so no success was reported',
        }
      await wallet.pretend(card, callback)
      if (stateOf(card) === 'Confirmed') continue
      return {
        holds: undefined,
        observed:
          'This backend watches the chain, so a success cannot be made up for a whole batch',
      }
    }
    await wallet.commit(card)
    const state = stateOf(card)
    if (state !== 'Confirmed') return { holds: false, observed: `It ended as ${state}` }
  }
  return {
    holds: true,
    observed: isMadeUp(callback, chain)
      ? 'A made-up success was reported'
      : 'Mined on the sandbox chain',
  }
}
