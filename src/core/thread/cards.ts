import type { Address, Hash } from 'viem'
import { groupBy } from '../base/group-by.ts'
import type { Outcome, Progress, StepState } from './outcome.ts'
import type { BackendForecast, Batch, Call, Payload, RequestStep } from './request.ts'
import { serviceFeeStep } from './service-fee.ts'
import { batchFingerprint, mostRequestsAhead, revertOf, type Simulation } from './simulation.ts'
import { type StagedItem, simulationKey, type Thread } from './thread.ts'

/** What the page says for the user, to have the App commit a staged card. */
export const commitPrompt = 'Commit the staged transactions.'

type StepStatus =
  | 'Waiting'
  | 'In wallet'
  | 'Pending'
  | 'Unknown'
  | 'Confirmed'
  | 'Reverted'
  | 'Rejected'
  | 'Cancelled'
  | 'Mismatched'
  | 'Failed'
  | 'Expired'
  | 'Not accepted'

export type CardState =
  Exclude<StepStatus, 'Waiting'> | 'Staged' | 'Ready' | 'Blocked' | 'Partly landed' | 'Discarded'

export interface CardStep {
  label: string | undefined
  tag: string | undefined
  /** The function signature that the trace gives for it. */
  signature: string | undefined
  /** Absent while a staged step's exact bytes are unknown. */
  payload: Payload | undefined
  status: StepStatus
  hash: Hash | undefined
  progress: Progress | undefined
  failure: string | undefined
}

/** A transaction or batch, from staging to its end. */
export interface Card {
  key: string
  turnId: string | undefined
  state: CardState
  chainId: number | undefined
  from: Address | undefined
  steps: CardStep[]
  /** The ids under which its steps were staged, as far as they are known. */
  stageIds: string[]
  /** The backend's request for the wallet. Empty while it is only staged. */
  request: RequestStep[]
  outcome: Outcome | undefined
  review: BackendForecast | undefined
  /** The calls that are still to be sent, when all of them are known exactly. */
  batch: Batch | undefined
  /** Of `batch` while there is one, and afterwards of all the calls. */
  simulation: Simulation | undefined
  /** The revert or the guard that forbids it, as it was given. */
  blockedBy: string | undefined
  /** Why it cannot be signed here, though nothing may be wrong with it. */
  unsignable?: string | undefined
  /** Its account's nearest earlier requests that have yet to land, oldest first. */
  ahead?: { key: string; calls: Call[] }[]
  /** The service fee, once what it is for has landed. It needs a click of its own. */
  fee?: Card | undefined
}

const statusByProgress: Record<Exclude<StepState, 'signed'>, StepStatus | undefined> = {
  untouched: undefined,
  opening: 'Waiting',
  prompting: 'In wallet',
  unknown: 'Unknown',
  dismissed: 'Unknown',
  disowned: 'Rejected',
  unestablished: 'Unknown',
  pending: 'Pending',
  confirmed: 'Confirmed',
  reverted: 'Reverted',
  rejected: 'Rejected',
  cancelled: 'Cancelled',
  replaced: 'Cancelled',
  mismatched: 'Mismatched',
  failed: 'Failed',
}

const statusByBackend: Record<RequestStep['state'], StepStatus> = {
  queued: 'Waiting',
  open: 'Waiting',
  // Some other browser opened a wallet for it, and we cannot know what came of that.
  attempted: 'Unknown',
  submitted: 'Pending',
  confirmed: 'Confirmed',
  rejected: 'Rejected',
  mismatched: 'Mismatched',
  failed: 'Failed',
  expired: 'Expired',
}

export function isOpen({ state }: Card): boolean {
  return state === 'Staged' || state === 'Ready' || state === 'Blocked'
}

/** Whether the card waits for the user or for the chain. */
export function isLive(card: Card): boolean {
  const isAtRest = card.steps.some(
    ({ progress, status }) =>
      progress?.state === 'dismissed' ||
      progress?.state === 'unestablished' ||
      (progress?.state === 'signed' && status === 'Unknown'),
  )
  const hasEndedElsewhere = !card.outcome && card.request.some((step) => step.mayHaveLanded)
  const isUnderWay = ['In wallet', 'Pending', 'Unknown'].includes(card.state)
  return isOpen(card) || (isUnderWay && !isAtRest && !hasEndedElsewhere)
}

export function isMessage({ steps }: Pick<Card, 'steps'>): boolean {
  return steps.every(
    ({ payload }) => payload?.kind === 'typed-data' || payload?.kind === 'personal',
  )
}

/** Blocks a request that waits for the wallet, for a reason that lies outside its thread's log. */
export function barred(card: Card, reason: string): Card {
  const fee = card.fee && barred(card.fee, reason)
  if (!isOpen(card) || card.request.length === 0) return fee ? { ...card, fee } : card
  return { ...card, state: 'Blocked', unsignable: card.unsignable ?? reason }
}

function whyUnsignable(steps: CardStep[]): string | undefined {
  for (const { payload } of steps) if (payload?.kind === 'unsupported') return payload.reason
  return batchOf(steps) || isMessage({ steps })
    ? undefined
    : 'Its steps are for different accounts or chains.'
}

export function batchOf(steps: readonly Pick<CardStep, 'payload'>[]): Batch | undefined {
  const first = steps[0]?.payload
  if (first?.kind !== 'call') return undefined
  const calls: Call[] = []
  for (const { payload } of steps) {
    if (payload?.kind !== 'call') return undefined
    if (payload.chainId !== first.chainId || payload.from !== first.from) return undefined
    calls.push({ to: payload.to, value: payload.value, data: payload.data })
  }
  return { chainId: first.chainId, from: first.from, calls }
}

function mergeForecasts(steps: RequestStep[]): BackendForecast | undefined {
  const forecasts = steps.flatMap((step) => step.review ?? [])
  const [first] = forecasts
  if (!first || first.covers === 'batch') return first
  return {
    ...first,
    status: forecasts.find(({ status }) => status !== 'passed')?.status ?? 'passed',
    balanceChanges: forecasts.flatMap((one) => one.balanceChanges),
    approvals: forecasts.flatMap((one) => one.approvals),
    fees: forecasts.flatMap((one) => one.fees),
    warnings: [...new Set(forecasts.flatMap((one) => one.warnings))],
    guards: forecasts.flatMap((one) => one.guards),
  }
}

type Tables = Pick<Thread, 'staged' | 'steps' | 'simulations' | 'outcomes'>

function simulationOf(thread: Tables, key: string, batch: Batch | undefined) {
  return batch && thread.simulations.get(simulationKey(key, batchFingerprint(batch)))
}

/** The wallet never named its transaction, and we have no receipt of it. */
function isUnanswered({ state, refused, traced }: Progress): boolean {
  if (state === 'pending') return traced === true
  return state === refused || ['unknown', 'dismissed', 'disowned'].includes(state)
}

/** A signature does nothing until the backend takes it, so signing alone confirms nothing. */
function signedStatus(
  { notice, refusal, steps }: Outcome,
  { told }: Progress,
  held: RequestStep,
): StepStatus {
  if (told === 'signed' || held.state === 'confirmed') return 'Confirmed'
  if (told) return 'Not accepted'
  if (notice === 'impossible') {
    const hasEnded = ['expired', 'rejected', 'failed'].includes(held.state)
    return hasEnded || (refusal && !refusal.lockedOut) ? 'Not accepted' : 'Unknown'
  }
  // Some backends take a batch's signatures together, so the next prompt does not wait for them.
  if (notice === 'sent' || !steps.every(({ progress }) => progress.signature)) return 'Confirmed'
  return notice === 'due' ? 'Pending' : 'Not accepted'
}

function journalStatus(outcome: Outcome, progress: Progress, held: RequestStep) {
  if (progress.byAnotherKey) return 'Not accepted'
  const { state } = progress
  return state === 'signed' ? signedStatus(outcome, progress, held) : statusByProgress[state]
}

function requestCard(key: string, request: RequestStep[], thread: Tables): Card {
  const outcome = thread.outcomes.get(request[0]?.requestId ?? '')
  const isAllConfirmed = request.every(({ state }) => state === 'confirmed')
  const steps = request.map((step, index): CardStep => {
    // What the journal knows overrides what the backend says, the bytes included.
    const recorded = outcome?.steps[index]
    // Only where the journal never heard from the wallet does the backend know better.
    const isOvertaken = isAllConfirmed && recorded && isUnanswered(recorded.progress)
    const known =
      outcome && recorded && !isOvertaken
        ? journalStatus(outcome, recorded.progress, step)
        : undefined
    const own = known && recorded
    const status = known ?? (step.mayHaveLanded ? 'Unknown' : statusByBackend[step.state])
    return {
      label: step.label,
      tag: step.tag ?? thread.staged.get(step.stageId ?? '')?.tag,
      signature: thread.staged.get(step.stageId ?? '')?.signature,
      payload: own ? own.request.payload : step.payload,
      status: outcome?.declined && status === 'Waiting' ? 'Rejected' : status,
      hash: own ? own.progress.hash : step.hash,
      progress: own?.progress,
      failure: own ? own.progress.detail : step.failure,
    }
  })

  const next = steps.findIndex((step) => step.status !== 'Confirmed')
  const status = steps[next]?.status ?? 'Confirmed'
  const isWaiting = status === 'Waiting'
  const isWhole = request.length === request[0]?.count
  const batch = isWaiting && isWhole ? batchOf(steps.slice(next)) : undefined
  const isBetweenSteps = isWaiting && next > 0 && outcome?.running === true
  const simulation = simulationOf(thread, key, batch && !isBetweenSteps ? batch : batchOf(steps))
  const blockedBy = isWaiting
    ? ((simulation && revertOf(simulation, next)) ??
      request.slice(next).find((step) => step.review?.blockedBy)?.review?.blockedBy)
    : undefined

  const unsignable = isWaiting ? whyUnsignable(steps.slice(next)) : undefined

  let state: CardState
  if (isBetweenSteps) state = 'Pending'
  else if (status === 'Waiting') state = blockedBy || unsignable ? 'Blocked' : 'Ready'
  else if (next > 0 && !['In wallet', 'Pending', 'Unknown'].includes(status))
    state = 'Partly landed'
  else state = status

  const signer = steps.flatMap((step) => step.payload ?? []).find((p) => p.kind !== 'unsupported')
  return {
    key,
    turnId: request[0]?.turnId ?? thread.staged.get(request[0]?.stageId ?? '')?.turnId,
    state,
    chainId: signer?.chainId,
    from: signer?.from,
    steps,
    stageIds: request.flatMap(({ stageId }) => stageId ?? []),
    request,
    outcome,
    review: mergeForecasts(request),
    batch,
    simulation,
    blockedBy,
    unsignable,
  }
}

function stagedCard(key: string, items: StagedItem[], thread: Tables, wallet?: Address): Card {
  const { chainId, turnId, fate, from = wallet } = items[0] ?? {}
  const steps = items.map(
    ({ label, tag, signature, call }): CardStep => ({
      label,
      tag,
      signature,
      payload: call && chainId && from ? { kind: 'call', chainId, from, ...call } : undefined,
      status: 'Waiting',
      hash: undefined,
      progress: undefined,
      failure: undefined,
    }),
  )
  const batch = batchOf(steps)
  const simulation = simulationOf(thread, key, batch)
  const blockedBy = fate ? undefined : simulation && revertOf(simulation)
  const liveState = blockedBy ? 'Blocked' : 'Staged'
  return {
    key,
    turnId,
    state: fate ? 'Discarded' : liveState,
    chainId,
    from,
    steps,
    stageIds: items.map(({ id }) => id),
    request: [],
    outcome: undefined,
    review: undefined,
    batch: fate ? undefined : batch,
    simulation,
    blockedBy,
  }
}

/** Gives a card the requests ahead of it. A simulation that counted on one lasts while that one is open. */
function inOrder(card: Card, index: number, cards: Card[]): Card {
  if (!isOpen(card)) return card
  const ahead = cards
    .slice(0, index)
    .filter(({ from, chainId }) => from === card.from && chainId === card.chainId)
    .filter((other) => other.request.length > 0 && other.state !== 'Blocked' && isLive(other))
    .flatMap(({ key, steps }) => {
      const unsent = batchOf(steps.filter(({ status }) => status !== 'Confirmed'))
      return unsent ? { key, calls: unsent.calls } : []
    })
    .slice(-mostRequestsAhead)
  const isOutdated = card.simulation?.after?.some((key) => !ahead.some((one) => one.key === key))
  return { ...card, ahead, simulation: isOutdated ? undefined : card.simulation }
}

/**
 * A thread's cards, requests in their turn. `wallet` stands in as the sender of staged calls whose trace
 * names none.
 */
export function cardsOf(thread: Tables, wallet?: Address): Card[] {
  const requested = new Set([...thread.steps.values()].map((step) => step.stageId))
  const waiting = [...thread.staged.values()].filter(
    (item) => item.fate !== 'requested' && !requested.has(item.id),
  )
  const staged = groupBy(
    waiting,
    (item) => `${item.turnId} ${item.chainId} ${item.from} ${item.fate}`,
  )
  const stagedCards = staged.map((items) => stagedCard(items[0]?.id ?? '', items, thread, wallet))

  // A card keeps the key of its first staged call, so that it is one card from staging to the end.
  const keys = new Set<string>()
  const requestCards = groupBy(thread.steps.values(), (step) => step.requestId).map((members) => {
    const request = members.toSorted((a, b) => a.index - b.index)
    const { stageId, requestId = '' } = request[0] ?? {}
    const key = stageId && !keys.has(stageId) ? stageId : requestId
    keys.add(key)
    const card = requestCard(key, request, thread)
    const fee = card.state === 'Confirmed' && serviceFeeStep(request, card.simulation)
    return fee ? { ...card, fee: requestCard(fee.id, [fee], thread) } : card
  })

  const discarded = stagedCards.filter((card) => card.state === 'Discarded')
  return [
    ...discarded,
    ...requestCards,
    ...stagedCards.filter((card) => card.state !== 'Discarded'),
  ].map(inOrder)
}
