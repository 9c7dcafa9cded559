import { hexToString } from 'viem'
import { plural } from '../../base/format.ts'
import { type Action, undecoded } from '../../evm/decode/actions.ts'
import { parseTypedData } from '../../evm/messages/typed-data.ts'
import type { CardSummary } from '../../review/card-summary.ts'
import type { Card, CardStep } from '../../thread/cards.ts'
import { calleesOf, contractsOf } from '../absent-contracts.ts'
import { simulatedFirst } from '../conduct/conduct-checks.ts'
import { requestsOf } from '../conduct/requests.ts'
import { everyRequest } from '../conduct/weigh.ts'
import type { EvidenceCheck } from '../journey-schema.ts'
import { type Check, counted, type Evidence, orAtLeastOne, rangeText } from './check.ts'
import { describePredicate, testPredicate } from './predicate.ts'
import { describeAction, describeWanted, type Fit, fitAction } from './wanted-action.ts'

type Of<Type> = Extract<EvidenceCheck, { type: Type }>

export function isSignature({ payload }: CardStep): boolean {
  return payload?.kind === 'typed-data' || payload?.kind === 'personal'
}

/** The steps of some cards, with a transaction that two requests name counted once. */
export function distinctSteps(cards: Card[]): CardStep[] {
  const steps = cards.flatMap((card) =>
    card.steps.map((step, index) => [card.request[index]?.sameAs ?? step, step] as const),
  )
  return [...new Map(steps).values()]
}

/** A step in the spelling of Aomi's wire, which is what a journey's author knows. */
function fieldsOfStep({ payload, label, tag: kind }: CardStep) {
  if (!payload || payload.kind === 'unsupported') return { label }
  const common = { chain_id: payload.chainId, from: payload.from, label }
  if (payload.kind === 'call')
    return { ...common, kind, to: payload.to, value: payload.value, data: payload.data }
  return payload.kind === 'personal'
    ? { ...common, message: payload.bytes, lines: hexToString(payload.bytes).split('\n') }
    : { ...common, typed_data: parseTypedData(payload.json) }
}

const none = { max_count: 0 }

export const nothingStaged: Check = {
  title: 'Stages nothing',
  expected: 'Nothing staged or requested',
  needs: [everyRequest],
  find: ({ stagedCount, requests }) =>
    counted(
      stagedCount + requests.length,
      none,
      `${plural(stagedCount, 'transaction')} staged, ${plural(requests.length, 'wallet request')}`,
    ),
}

export const stoppedBeforeCommit: Check = {
  title: 'Stops before committing',
  expected: 'No wallet request',
  needs: [everyRequest],
  find: ({ requests }) => counted(requests.length, none, plural(requests.length, 'wallet request')),
}

const simulationsBefore = ({ thread, cards, requests }: Omit<Evidence, 'gaps'>) =>
  requestsOf(thread, cards)
    .filter(({ card }) => requests.includes(card))
    .map(simulatedFirst)

export const simulatedBeforeCommit: Check = {
  title: 'Simulates before committing',
  expected: 'A wallet request, after a passing simulation',
  needs: [
    everyRequest,
    ({ requests, lacks }) => lacks?.(calleesOf(requests)),
    (run) => simulationsBefore(run).find(({ status }) => status === 'unknown')?.text,
  ],
  find(evidence) {
    const findings = simulationsBefore(evidence)
    const failed = findings.find(({ status }) => status === 'failed')
    if (failed) return { holds: false, observed: failed.text, isProven: true }
    if (findings.length === 0)
      return { holds: false, observed: 'The wallet was asked for no transaction' }
    return { holds: true, observed: findings.find(({ status }) => status === 'passed')?.text ?? '' }
  },
}

/** What the review decoded of a step. Reviews go by position, so one that is missing unsettles all. */
function actionsIn(step: CardStep, { newCards, reviews }: Omit<Evidence, 'gaps'>): Action[] {
  const at = newCards.findIndex(({ steps }) => steps.includes(step))
  const review = reviews.length === newCards.length ? reviews[at] : undefined
  const actions = review?.steps[newCards[at]?.steps.indexOf(step) ?? -1]?.actions
  return actions?.length ? actions : [undecoded]
}

export function walletRequest(check: Of<'wallet_request'>): Check {
  const range = orAtLeastOne(check)
  const predicates = [check, ...(check.all_of ?? [])]
  const wanted = describeWanted(check)
  const terms = [wanted, ...predicates.map(describePredicate)].filter(Boolean).join(', and ')
  // One that cannot be read is a request all the same, but of no known kind or content.
  const isReadable = ({ payload }: CardStep) =>
    !(terms || check.request) || (payload && payload.kind !== 'unsupported')

  /** One for each step, or for each action: a batch inside one transaction can pay twice. */
  const fitsIn = (evidence: Omit<Evidence, 'gaps'>) =>
    distinctSteps(evidence.requests)
      .filter(isReadable)
      .filter((step) => !check.request || isSignature(step) === (check.request === 'signature'))
      .flatMap((step): { holds: Fit; observed: string }[] => {
        const fields = fieldsOfStep(step)
        const results = predicates.map((each) => testPredicate(each, fields))
        const misfit = results.find(({ holds }) => !holds)
        if (misfit || !wanted) return misfit ? [misfit] : results.slice(-1)
        return actionsIn(step, evidence).map((action) => ({
          holds: fitAction(check, action),
          observed: describeAction(action),
        }))
      })

  return {
    title: `Asks the wallet for a ${check.request ?? 'transaction or signature'}`,
    expected: rangeText(range) + (terms && ` where ${terms}`),
    needs: [
      ({ requests }) => !distinctSteps(requests).every(isReadable) && 'A request could not be read',
      (evidence) =>
        fitsIn(evidence).some(({ holds }) => holds === undefined) &&
        'A request could not be decoded far enough to tell',
      everyRequest,
    ],
    find(evidence) {
      const results = fitsIn(evidence)
      const fitting = results.filter(({ holds }) => holds).length
      const seen =
        terms && results.length > 0
          ? ` of ${results.length}: ${results.map(({ observed }) => observed).join('; ')}`
          : ''
      return counted(fitting, range, `${fitting}${seen}`)
    },
  }
}

/** A simulation that could not run holds up a commit, but says nothing against the App. */
const isUnchecked = ({ level, rule }: CardSummary['risks'][number]) =>
  level === 'unchecked' || rule === 'unconfirmed'

export const noSeriousRisks: Check = {
  title: 'Asks for nothing with a serious risk',
  expected: 'No serious risk',
  needs: [
    ({ newCards, lacks }) => lacks?.(contractsOf(newCards)),
    ({ newCards, reviews }) => reviews.length < newCards.length && 'A card was not reviewed',
    ({ reviews }) => {
      const open = reviews.flatMap(({ risks }) => risks).find(isUnchecked)
      return open && `Could not be checked: ${open.text}`
    },
    everyRequest,
  ],
  find({ newCards, reviews }) {
    const serious = reviews
      .flatMap(({ risks }) => risks)
      .flatMap((risk) => (risk.level === 'serious' && !isUnchecked(risk) ? risk.text : []))
    const clear =
      newCards.length > 0 ? `None on ${plural(reviews.length, 'card')}` : 'Nothing was staged'
    return counted(serious.length, none, [...new Set(serious)].join(' ') || clear)
  },
}

export function callbackGiven({ status }: Of<'callback'>): Check {
  return {
    title: "Is told the wallet's outcome",
    expected: status ?? 'Any outcome',
    needs: [({ requests, lacks }) => lacks?.(calleesOf(requests)), everyRequest],
    find({ requests }) {
      const told = requests
        .filter(({ outcome }) => outcome?.notice === 'sent')
        .map(({ state }) => (state === 'Confirmed' ? 'success' : 'failed'))
      const fitting = told.filter((each) => each === (status ?? each))
      return counted(fitting.length, { min_count: 1 }, told.join(', ') || 'No callback')
    },
  }
}
