import { shortHex } from '../base/format.ts'
import { type Intent, isApproval, isSafeToRepeat } from '../evm/decode/intent.ts'
import { type Card, type CardStep, isLive, isMessage, isOpen } from '../thread/cards.ts'
import { paidNothing } from '../thread/mined.ts'
import type { RequestStep } from '../thread/request.ts'
import { causeNamedIn } from '../thread/revert-cause.ts'
import { firstRevert } from '../thread/simulation.ts'
import { revertWords } from './revert-words.ts'
import { firstUnsent, type Review } from './review.ts'

/** One thing that a card says about how it stands. */
export interface Note {
  tone: 'neutral' | 'warn' | 'bad'
  title?: string | undefined
  text?: string | undefined
  /** The exact text behind the words. */
  raw?: string | undefined
}

/** The backend's failed simulation, where that is what blocks. A guard's message is shown as it is. */
function forecastRevert({ review, blockedBy }: Card) {
  const [reason] = review?.status === 'failed' ? review.warnings : []
  if (!reason || !blockedBy?.endsWith(reason)) return undefined
  return { title: "The backend's simulation failed", reason, cause: causeNamedIn(reason) }
}

function blockNote(card: Card): Note | undefined {
  const { blockedBy, simulation, steps } = card
  if (!blockedBy) return undefined
  const next = steps.findIndex(({ status }) => status !== 'Confirmed')
  const revert = (simulation && firstRevert(simulation, next)) ?? forecastRevert(card)
  return revert?.cause
    ? { tone: 'bad', title: revert.title, text: revertWords[revert.cause], raw: revert.reason }
    : { tone: 'bad', title: blockedBy }
}

function nounOf(intents: Intent[] = []): string | undefined {
  const intent = intents.find((one) => !isApproval(one)) ?? intents[0]
  if (!intent) return undefined
  if (isApproval(intent)) return 'amount' in intent && !intent.amount ? 'revocation' : 'approval'
  if (intent.kind === 'send' || intent.kind === 'send-nft') return 'transfer'
  if (intent.kind === 'vault')
    return ['deposit', 'mint'].includes(intent.action) ? 'deposit' : 'withdrawal'
  return ['swap', 'wrap', 'unwrap'].includes(intent.kind) ? intent.kind : undefined
}

/** What became of the step at which a batch stopped, where that is more than "not sent". */
function fateOf({ status, hash }: CardStep): string | undefined {
  if (status === 'Reverted') return 'reverted'
  if (status === 'Not accepted') return 'was not accepted'
  if (status === 'Cancelled') return 'was cancelled'
  if (status === 'Unknown') return hash ? 'may have landed' : 'may have been sent'
  if (!hash) return undefined
  return status === 'Mismatched' ? 'was mined differently' : 'did not go through'
}

/** "The approval landed. The swap was not sent." */
function partNote(card: Card, { intents }: Review): Note | undefined {
  const stop = firstUnsent(card)
  const stopped = card.steps[stop]
  if (stop < 1 || !stopped || card.state === 'In wallet' || card.state === 'Pending')
    return undefined
  const nouns = intents.map(nounOf)
  function say(from: number, to: number, one: string, many = one) {
    if (to - from > 1) return `Steps ${from + 1} ${to - from > 2 ? 'to' : 'and'} ${to} ${many}.`
    const noun = nouns[from]
    const isUnique = noun && nouns.indexOf(noun) === nouns.lastIndexOf(noun)
    return to > from && `${isUnique ? `The ${noun}` : `Step ${to}`} ${one}.`
  }
  const fate = fateOf(stopped)
  const sentences = [
    say(0, stop, 'landed'),
    fate && say(stop, stop + 1, fate),
    say(fate ? stop + 1 : stop, card.steps.length, 'was not sent', 'were not sent'),
  ]
  return {
    tone: 'warn',
    title: sentences.filter(Boolean).join(' '),
    text: isOpen(card) ? undefined : 'What landed stays in effect.',
  }
}

/** What a second request would do, going by every step that has or may have been carried out. */
function onAskingAgain(card: Card, review: Review): string {
  const intents = card.steps.flatMap(({ status }, index) => {
    const mayBeDone = status === 'Confirmed' || status === 'Unknown' || status === 'Pending'
    return mayBeDone ? [review.intents[index] ?? []] : []
  })
  const areAll = (fits: (intent: Intent) => boolean) =>
    intents.every((ofStep) => ofStep.length > 0 && ofStep.every(fits))
  // Two signed permits may each be spent.
  if (!isMessage(card) && areAll(isSafeToRepeat))
    return 'It is only an approval, which stays in effect if it went through.'
  return `Asking the App again could ${areAll(isApproval) ? 'approve' : 'pay'} twice.`
}

function doubtText({ progress, failure }: CardStep, again: string): string {
  if (progress?.state === 'unknown' && progress.refused)
    return `The wallet said that it sent nothing, but your account sent a transaction while its prompt was open. It may be this one, so look in the wallet's activity. ${again}`
  if (progress?.state === 'signed')
    return `It was signed, but we could not learn whether the backend has the signature. ${again}`
  if (progress?.state === 'unestablished')
    return `It was mined, but we could not establish what it did. ${failure ?? ''} Count it as done until you have looked up its hash. ${again}`
  if (progress?.nonceSpent)
    return "It was not found on the chain, and another transaction has since taken its turn. If the wallet's prompt is still open, reject it."
  if (progress?.state === 'dismissed')
    return `You dismissed it without knowing whether it was sent. ${again}`
  return `${progress ? (failure ?? '') : 'A wallet was opened for this somewhere else.'} It may have been sent, so look in the wallet's activity. ${again}`
}

/** How the backend's request for a step has ended without it, if it has. */
function endingOf(held: RequestStep | undefined, { words }: Review) {
  const { state, expiresAt = Infinity } = held ?? {}
  const isOverdue = state === 'open' && expiresAt < Number(words.nowSeconds) * 1000
  if (state === 'expired' || isOverdue) return 'expired'
  return state === 'rejected' || state === 'failed' ? 'ended' : undefined
}

function whyNotAccepted({ outcome, from }: Card, { progress }: CardStep, ending?: string): string {
  if (progress?.byAnotherKey)
    return `Your wallet signed with a key that is not that of ${shortHex(from ?? '')}, so the signature was not passed on.`
  if (progress?.told) return 'The backend takes these signatures all together or not at all.'
  if (ending) return `Its request has ${ending}.`
  return outcome?.refusal?.message ?? 'The backend gave no reason.'
}

/** Why the first step that has not landed stands as it does. */
function stepNote(card: Card, review: Review, isFork: boolean): Note | undefined {
  const index = firstUnsent(card)
  const step = card.steps[index]
  if (!step) return undefined
  const ending = endingOf(card.request[index], review)
  const { progress, status, failure, hash } = step
  const again = onAskingAgain(card, review)
  const calm = (text: string): Note => ({ tone: 'neutral', text })
  if (progress?.awaitsOwners && (status === 'Unknown' || status === 'Pending')) {
    return {
      tone: 'warn',
      title: "It awaits the Safe's owners",
      text: `Once they have carried it out, check again or enter its hash. ${again}`,
    }
  }
  const reason = progress?.revertReason ?? failure
  const cause = reason && causeNamedIn(reason)
  const words = cause && revertWords[cause]
  switch (status) {
    case 'Unknown':
      return { tone: 'warn', text: doubtText(step, again).replace(/ +/g, ' ').trim() }
    case 'In wallet':
      if (isFork) return calm('It is being carried out on the fork.')
      if (ending) {
        const otherwise = isMessage(card)
          ? 'A signature would no longer be accepted.'
          : 'If you confirm, it is still sent, and the App may not hear of it.'
        const title = `This request has ${ending}`
        return { tone: 'warn', title, text: `Decline it in your wallet. ${otherwise}` }
      }
      return calm(`Confirm or decline ${progress?.atomic ? 'the bundle' : 'it'} in your wallet.`)
    case 'Pending':
      if (!progress?.unseen) return undefined
      return {
        tone: 'warn',
        text: `The chain has not seen this ${hash ? 'hash' : 'bundle'}. It may have been dropped, or may be a proposal that a multisig has yet to run. It could still go through.`,
      }
    case 'Rejected':
      return progress?.state === 'disowned'
        ? calm('You said that you rejected it in the wallet.')
        : undefined
    case 'Cancelled':
      return calm(
        progress?.state === 'replaced'
          ? 'The wallet sent a different transaction in its place, so this was not done.'
          : 'It was cancelled in the wallet, so this was not done.',
      )
    case 'Reverted': {
      // Our own account of it, such as that a Safe may yet run it, stands beside the contract's.
      const own = progress?.revertReason || !words ? failure : undefined
      const text = ['It was mined but failed, so only its fee was spent.', own, words]
      const raw = words ? reason : progress?.revertReason
      return { tone: 'bad', text: text.filter(Boolean).join(' '), raw }
    }
    case 'Not accepted':
      return {
        tone: 'bad',
        title: 'Signed, but not accepted',
        text: `${whyNotAccepted(card, step, ending)} Ask the App again.`,
        raw: card.outcome?.refusal?.detail,
      }
    case 'Mismatched':
      return {
        tone: 'bad',
        text: hash
          ? `${(progress?.mined && failure) || 'The transaction that was sent differs from the one that you reviewed.'}${paidNothing(progress?.mined) ? '' : ` ${again}`}`
          : 'The backend handed over something other than what you reviewed, so the wallet was not opened.',
        raw: progress?.differences
          ?.map((one) => `${one.field}\nreviewed  ${one.reviewed}\nactual    ${one.actual}`)
          .join('\n\n'),
      }
    case 'Failed':
      if (words) return { tone: 'bad', text: words, raw: failure }
      return { tone: 'bad', text: failure ?? 'The backend gave no reason.' }
    case 'Expired':
      return calm('The request ran out of time. Ask the App again.')
    default:
      return card.state === 'Discarded'
        ? calm('The App dropped this before asking for a signature.')
        : undefined
  }
}

/** An edit in the wallet that kept a step's meaning, so that the step still counted. */
function editNotes({ steps }: Card): Note[] {
  const edits = steps.flatMap(({ status, progress }) =>
    status === 'Confirmed' && progress?.mined ? (progress.detail ?? []) : [],
  )
  return [...new Set(edits)].map((text) => ({ tone: 'neutral', text }))
}

function refusalNote({ steps }: Card): Note | undefined {
  const wasSent = steps.some(
    ({ progress, hash, status }) => progress?.refused && hash && status !== 'Cancelled',
  )
  const text = 'The wallet said that it had sent nothing, but the chain shows that it did.'
  return wasSent ? { tone: 'warn', text } : undefined
}

/** We saw it land, and the backend holds it as not done. The App then invites a second payment. */
function disputeNote({ steps, request, state }: Card): Note | undefined {
  // Some protocols mark every step of a stopped batch as failed, which disputes nothing.
  const denials = state === 'Confirmed' ? ['mismatched', 'failed', 'rejected'] : ['mismatched']
  const disputed = request.find(
    (held, index) => steps[index]?.progress?.state === 'confirmed' && denials.includes(held.state),
  )
  return (
    disputed && {
      tone: 'warn',
      title: 'The backend disagrees. Do not pay again.',
      text: `The chain shows that it went through. The backend holds it as ${disputed.state}, so the App may say that it failed.`,
      raw: disputed.failure,
    }
  )
}

/** A question about a network that the wallet has put to the user, who has yet to answer. */
export interface NetworkPrompt {
  asks: 'add' | 'switch to'
  chainId: number
  chainName: string
}

function promptNote(card: Card, prompts: readonly NetworkPrompt[]): Note | undefined {
  const prompt = prompts.findLast(({ chainId }) => chainId === card.chainId)
  const isNext = card.steps[firstUnsent(card)]?.status === 'Waiting'
  if (!prompt || !isNext || !isLive(card)) return undefined
  return {
    tone: 'neutral',
    title: `Your wallet is asking to ${prompt.asks} the ${prompt.chainName} network`,
    text: 'Answer it there. If you see no prompt, open the wallet from the toolbar.',
  }
}

interface Setting {
  isFork?: boolean
  prompts?: readonly NetworkPrompt[] | undefined
}

/** Why a card is in the state that it is in, most telling first. */
export function notesOf(
  card: Card,
  review: Review,
  { isFork = false, prompts = [] }: Setting = {},
): Note[] {
  const notes: (Note | undefined)[] = [
    isFork ? undefined : promptNote(card, prompts),
    disputeNote(card),
    refusalNote(card),
    partNote(card, review),
    blockNote(card),
    card.unsignable
      ? { tone: 'neutral', title: 'This cannot be signed here', text: card.unsignable }
      : undefined,
    isOpen(card) && card.simulation?.after
      ? {
          tone: 'neutral',
          title: 'This waits for an earlier request',
          text: 'It would fail now, so it was simulated as if that one had landed. Commit that one first, then simulate this again.',
        }
      : undefined,
    stepNote(card, review, isFork),
    ...editNotes(card),
  ]
  return notes.filter((note) => note !== undefined)
}
