import { type Card, isLive } from '../thread/cards.ts'
import type { Outcome, Told } from '../thread/outcome.ts'

export interface AppNotice {
  state: Outcome['notice']
  title: string
  /** What the App was told. */
  text?: string | undefined
}

const toldAs: Record<Told, string> = {
  sent: 'sent',
  signed: 'signed',
  doubt: 'possibly paid',
  rejected: 'rejected',
  failed: 'failed',
  skipped: 'not sent',
}

function whatWasTold({ steps, declined }: Outcome): string | undefined {
  const told = steps.map(({ progress }) => progress.told)
  const runs = told.flatMap((word, from) => {
    if (!word || word === told[from - 1]) return []
    const next = told.findIndex((other, at) => at > from && other !== word)
    const to = next < 0 ? told.length : next
    const numbers = to - from > 1 ? `steps ${from + 1} to ${to}` : `step ${to}`
    return `${to - from === told.length ? 'this' : numbers} as ${toldAs[word]}`
  })
  if (runs.length === 0) return undefined
  const didReject =
    declined || steps.some(({ progress }) => ['rejected', 'disowned'].includes(progress.state))
  const caveat =
    told.includes('rejected') && !didReject
      ? ' Its backend has no other word for this, so the App may say that you rejected it.'
      : ''
  return `We reported ${new Intl.ListFormat('en').format(runs)}.${caveat}`
}

/**
 * Whether a transaction went out that the App knows nothing of. A backend that has closed a request
 * may answer a late report with success and drop it, so what it holds counts, and not what we sent.
 */
function isUnheard({ steps, request, outcome }: Card): boolean {
  return steps.some(({ hash, status, progress }, index) => {
    const held = request[index]
    if (!progress || !hash || status === 'Cancelled' || status === 'Reverted') return false
    if (!held || held.hash) return false
    // Some protocols hold a send that they know of as failed, if it was mined differently.
    if (held.state === 'failed') return status === 'Confirmed'
    return held.state === 'expired' ? outcome?.notice === 'impossible' : held.state === 'rejected'
  })
}

/** What this browser has told the App of a card. Nothing, for one that it had no hand in. */
export function appNoticeOf(card: Card): AppNotice | undefined {
  const { outcome, request } = card
  if (!outcome) return undefined
  const state = outcome.notice
  if (state === 'due') return { state, title: 'App not yet notified' }
  if (isUnheard(card)) {
    const title = 'The App has not heard that this was sent'
    return { state: 'impossible', title, text: 'Tell it in the chat.' }
  }
  if (state === 'impossible') return { state, title: 'The App can no longer be notified' }
  // Earlier steps may have been reported, but the App has not heard the end of this yet.
  const current = outcome.steps[card.steps.findIndex(({ status }) => status !== 'Confirmed')]
  if (isLive(card) && current?.progress.told !== 'doubt') return undefined
  if (state === 'none') return { state, title: 'We have told the App nothing' }
  if (card.state === 'Unknown' && !current?.progress.told)
    return { state: 'none', title: 'The App has not been told how this ended' }
  const isLost = request.some(({ followUp }) => followUp?.state === 'lost')
  const title = isLost ? 'App notified, but it could not reply' : 'App notified'
  return { state, title, text: whatWasTold(outcome) }
}
