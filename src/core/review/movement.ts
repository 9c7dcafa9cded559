import { isUnlimited } from '../evm/decode/intent.ts'
import type { Wording } from '../evm/decode/wording.ts'
import { type Card, isOpen } from '../thread/cards.ts'
import { type BalanceChange, type Grant, netChanges } from '../thread/chain-simulation.ts'
import { allowanceSentence } from './worst-words.ts'

/** What an account pays and gets by a card, and how we know. */
export interface Movement {
  source: 'receipts' | 'simulation'
  title: string
  /** Absent when they are not known, which is not the same as none. */
  changes: BalanceChange[] | undefined
  grants: string[]
  fee?: string | undefined
  note?: string | undefined
  isApproximate?: boolean
}

function expectedGrant(grant: Grant, words: Wording) {
  const { token, amount = 0n, remaining = amount } = grant
  return grant.remaining === 0n
    ? `The approval of ${words.amount(token, amount)} is used up`
    : allowanceSentence({ ...grant, amount: remaining }, words)
}

function allowance(token: Grant['token'], amount: bigint, words: Wording) {
  return isUnlimited(amount) ? `all your ${words.token(token)}` : words.amount(token, amount)
}

/** A receipt shows what was granted, and not always how much of it was then spent. */
function minedGrant({ token, spender, kind, amount = 0n }: Grant, words: Wording) {
  const what = {
    operator: `every item of ${words.token(token)}`,
    token: `#${amount} of ${words.token(token)}`,
    allowance: allowance(token, amount, words),
  }[kind]
  return `Approved ${what} for ${words.party(spender)}`
}

function fromReceipts({ steps }: Card, words: Wording): Movement | undefined {
  const receipts = steps.flatMap(({ progress }) => progress?.mined ?? [])
  if (receipts.length === 0) return undefined
  // The steps of a bundle share one hash, and its receipt is kept once.
  const read = new Set(steps.flatMap(({ progress, hash }) => (progress?.mined ? [hash] : [])))
  const isWhole = steps.every(({ status, hash }) => status !== 'Confirmed' || read.has(hash))
  const notes = new Set(receipts.flatMap(({ note }) => note ?? []))
  if (!isWhole) notes.add('The receipts of some steps were not read, so more may have moved.')
  const changes = netChanges(receipts)
  const isInDoubt = notes.size > 0 || steps.some((step) => step.progress?.state === 'unestablished')
  const total = receipts.reduce((sum, { fee = 0n }) => sum + fee, 0n)
  const paid = `Network fee paid: ${words.roughly('native', total)}`
  const fee = receipts.some((receipt) => receipt.fee === undefined)
    ? `${total > 0n ? `${paid} or more` : 'The network fee is not known'}`
    : total > 0n
      ? paid
      : `No network fee was paid in ${words.token('native')}`
  return {
    source: 'receipts',
    title: 'What moved, from the receipts',
    changes: changes.length === 0 && isInDoubt ? undefined : changes,
    grants: [...new Set(receipts.flatMap(({ grants }) => grants.map((g) => minedGrant(g, words))))],
    fee,
    note: [...notes].join(' ') || undefined,
  }
}

function fromSimulation({ simulation }: Card, words: Wording): Movement | undefined {
  if (!simulation || simulation.chain.verdict === 'reverted') return undefined
  const { verdict, steps, approximate, note, funds } = simulation.chain
  const hasPassed = verdict === 'passed'
  const changes = netChanges(steps)
  return {
    source: 'simulation',
    title: hasPassed
      ? 'Expected, as simulated on the chain'
      : 'Simulation on the chain: unavailable',
    changes: hasPassed && (changes.length > 0 || !note) ? changes : undefined,
    grants: [...new Set(steps.flatMap(({ grants }) => grants.map((g) => expectedGrant(g, words))))],
    fee:
      hasPassed && funds
        ? `Network fee: about ${words.roughly('native', funds.gasCost)}`
        : undefined,
    note,
    isApproximate: approximate,
  }
}

/** The plan while a card is under way, and the facts once it has stopped. */
export function movementOf(card: Card, words: Wording): Movement | undefined {
  const plan = fromSimulation(card, words)
  const facts = fromReceipts(card, words)
  if (isOpen(card) || card.state === 'In wallet' || card.state === 'Pending') return plan ?? facts
  if (facts || card.state !== 'Confirmed' || !plan?.changes) return facts
  const note = 'Its receipts were not read here, so what really moved may differ.'
  return { ...plan, title: 'Expected before it was sent', grants: [], fee: undefined, note }
}
