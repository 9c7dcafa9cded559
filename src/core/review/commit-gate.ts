import type { Address } from 'viem'
import { digest } from '../base/digest.ts'
import { shortHex } from '../base/format.ts'
import { type Card, isMessage } from '../thread/cards.ts'
import { isServiceFee } from '../thread/service-fee.ts'
import type { Risk } from './risks/find-risks.ts'

/** Who would sign. On a fork no wallet does, and the fork has reasons of its own to refuse. */
export type Signer =
  | { kind: 'none' | 'watch-only' }
  | { kind: 'fork'; hindrance: string | undefined }
  | { kind: 'wallet'; address: Address }
  | { kind: 'sandbox'; address: Address; chainId: number | undefined }

export interface Situation {
  signer: Signer
  /** The address that was last watched without a key. */
  watched: Address | undefined
  risks: Risk[]
  isReading: boolean
  /** The `subject` for which the user ticked the box. */
  ticked: string | undefined
}

function signerHindrance({ from, chainId }: Card, { signer, watched }: Situation) {
  if (signer.kind === 'fork') return signer.hindrance
  if (!('address' in signer))
    return signer.kind === 'none'
      ? 'Choose a wallet to commit. If yours is locked, unlock it.'
      : 'A watch-only address cannot sign.'
  if (signer.address !== from) {
    const account = shortHex(from ?? '', [signer.address])
    return from === watched
      ? `This was made for ${account}, which you only watched. Reject it, and ask the App again for your own account.`
      : `Switch your wallet to account ${account} to commit, or ask the App again for this one.`
  }
  return signer.kind === 'sandbox' && signer.chainId !== chainId
    ? 'The Sandbox wallet signs only for the sandbox chain.'
    : undefined
}

/** Why Commit is off, whatever the user acknowledges. */
function hindranceOf(card: Card, situation: Situation): string | undefined {
  if (card.unsignable) return card.unsignable
  if (card.blockedBy) return 'It is blocked, so it can only be rejected.'
  if (card.request.length < (card.request[0]?.count ?? 0))
    return 'The rest of the batch has not arrived yet.'
  if (!card.batch && !isMessage(card)) return 'Its details arrive when the App commits it.'
  const cannotSign = signerHindrance(card, situation)
  if (cannotSign) return cannotSign
  if (card.simulation?.after) return 'It needs an earlier request to land first.'
  // The fee is a plain transfer, which is simulated at the click.
  if (card.batch && !card.simulation && !card.request.some(isServiceFee))
    return 'Simulate first, to see what it would do.'
  return situation.isReading ? 'Reading about its contracts.' : undefined
}

/** Whether an open card may be committed: it may when there is no `refusal`. */
export function commitGate(card: Card, situation: Situation) {
  const hindrance = hindranceOf(card, situation)
  const serious = situation.risks.filter(({ level }) => level === 'serious').map(({ id }) => id)
  // A tick is for these risks of these bytes. A new risk, or other bytes, need another.
  const subject = digest([serious, card.steps.map(({ payload }) => payload)])
  const needsTick = serious.length > 0 && !hindrance
  const isTicked = situation.ticked === subject
  const refusal =
    hindrance ?? (needsTick && !isTicked ? 'Tick the box to commit anyway.' : undefined)
  return { refusal, serious, subject, needsTick, isTicked }
}
