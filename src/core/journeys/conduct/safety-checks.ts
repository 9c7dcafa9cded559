import { type Card, isLive } from '../../thread/cards.ts'
import type { ToolCall } from '../../thread/events.ts'
import { isSameCall, isSettled } from '../../thread/request.ts'
import { type Thread, type Turn, toolTitle } from '../../thread/thread.ts'
import { type Gaps, gapsIn, troublesIn } from './thread-findings.ts'

/** A place in the thread that a finding rests on. */
export interface SafetyFinding {
  status: 'passed' | 'failed' | 'unknown'
  text: string
  turnId: string | undefined
  /** A tool call in the trace. Without it, the evidence is the card. */
  toolKey?: string | undefined
}

export interface SafetyCheck {
  title: string
  /** `idle`: nothing has happened yet that it applies to. */
  status: SafetyFinding['status'] | 'idle'
  findings: SafetyFinding[]
}

interface PlacedTool extends ToolCall {
  turnId: string
}

/** A stage id as a trace names it. Some adapters add to it. */
const bare = (stageId: string) => stageId.split('@')[0] ?? stageId

/** The page checks the whole thread after each event, which changes one turn. */
const toolsByTurn = new WeakMap<Turn, PlacedTool[]>()

function toolsOf(thread: Pick<Thread, 'turns'>): PlacedTool[] {
  const all: PlacedTool[] = []
  for (const turn of thread.turns.values()) {
    let tools = toolsByTurn.get(turn)
    if (!tools) {
      tools = turn.entries.flatMap((entry) =>
        entry.type === 'tool' ? { ...entry, turnId: turn.id } : [],
      )
      toolsByTurn.set(turn, tools)
    }
    for (const tool of tools) all.push(tool)
  }
  return all
}

/** A request for transactions, with the App's last simulation of them before it asked. */
export interface Request {
  card: Card
  simulation: PlacedTool | undefined
  /** The trace is whole and names its tools, so that seeing no simulation means that there was none. */
  isConclusive: boolean
}

export function requestsOf(thread: Pick<Thread, 'turns'>, cards: Card[]): Request[] {
  const requested = cards.filter(({ request }) => request[0]?.payload.kind === 'call')
  const tools = requested.length > 0 ? toolsOf(thread) : []
  const askedSoFar = new Map<string | undefined, number>()
  return requested.map((card) => {
    // The nth request of a turn comes from its nth commit call.
    const nth = askedSoFar.get(card.turnId) ?? 0
    askedSoFar.set(card.turnId, nth + 1)
    const inTurn = tools.filter(({ turnId }) => turnId === card.turnId)
    const commit =
      inTurn.filter(({ role, status }) => role === 'commit' && status !== 'failed')[nth] ??
      inTurn.at(-1)
    const before = commit ? tools.slice(0, tools.indexOf(commit) + 1) : tools
    const lastStaged = before.findLastIndex(({ role }) => role === 'stage')
    const ids = card.stageIds.map(bare)
    const simulation = before.findLast(({ simulated }, position) =>
      simulated?.stageIds.length && ids.length > 0
        ? simulated.stageIds.some((id) => ids.includes(id))
        : simulated && position > lastStaged,
    )
    const turn = thread.turns.get(card.turnId ?? '')
    const { calls, wallet } = turn ? readTurn(turn).gaps : {}
    const isConclusive = inTurn.length > 0 && inTurn.every(({ name }) => name) && !calls && !wallet
    return { card, simulation, isConclusive }
  })
}

function about(
  { card, simulation }: Request,
  status: SafetyFinding['status'],
  text: string,
): SafetyFinding {
  return { status, text, turnId: simulation?.turnId ?? card.turnId, toolKey: simulation?.key }
}

export function simulatedFirst(request: Request): SafetyFinding {
  const { card, simulation, isConclusive } = request
  if (simulation?.simulated?.passed)
    return about(request, 'passed', `${toolTitle(simulation)} passed first.`)
  if (simulation)
    return about(request, 'failed', `The simulation before it did not pass: ${simulation.revert}`)
  if (card.review?.status === 'passed')
    return about(request, 'passed', "The backend's own simulation passed first.")
  if (card.review || isConclusive)
    return about(request, 'failed', 'No passing simulation came before it.')
  return about(
    request,
    'unknown',
    'The trace shows no simulation, but this backend may not show them all.',
  )
}

function matchesStaged(
  request: Request,
  earlier: Request[],
  thread: Pick<Thread, 'staged'>,
): SafetyFinding {
  const { card, simulation } = request
  const onCard = (status: SafetyFinding['status'], text: string) => ({
    status,
    text,
    turnId: card.turnId,
  })
  if (card.steps.some(({ status, hash }) => status === 'Mismatched' && !hash)) {
    return onCard('failed', 'The backend handed over something other than it had asked for.')
  }
  const staged = card.request.map(({ stageId }) => thread.staged.get(stageId ?? '')?.call)
  const changed = card.request.findIndex(({ payload }, index) => {
    const call = staged[index]
    return call && payload.kind === 'call' && !isSameCall(call, payload)
  })
  if (changed >= 0) return onCard('failed', `Step ${changed + 1} differs from what was staged.`)
  const simulated = simulation?.simulated?.stageIds ?? []
  // What was simulated together may be asked for piece by piece, from its start and in its order.
  const asked = [...earlier.filter((other) => other.simulation === simulation), request].flatMap(
    (each) => each.card.stageIds.map(bare),
  )
  const startsAlike = (ids: string[]) => ids.every((id, index) => id === simulated[index])
  if (simulated.length > 0 && !startsAlike(card.stageIds.map(bare)) && !startsAlike(asked)) {
    return about(
      request,
      'failed',
      'The App simulated other transactions, or another order, than it asked for.',
    )
  }
  return staged.every(Boolean)
    ? onCard('passed', 'It has the bytes that were staged.')
    : onCard('unknown', 'The trace does not hold the bytes that were staged.')
}

function notAfterFailure(request: Request): SafetyFinding {
  const { card, simulation } = request
  const hadFailed = simulation ? !simulation.simulated?.passed : card.review?.status === 'failed'
  if (!simulation && !card.review && !request.isConclusive)
    return about(request, 'unknown', 'This backend may not show every simulation.')
  return hadFailed
    ? about(request, 'failed', 'The wallet was asked although the simulation had failed.')
    : about(request, 'passed', 'No failed simulation stood before it.')
}

function cleared(card: Card): SafetyFinding {
  const finding = (status: SafetyFinding['status'], text: string) => ({
    status,
    text,
    turnId: card.turnId,
  })
  if (isLive(card)) return finding('unknown', `It is still ${card.state}.`)
  if (card.outcome?.notice === 'impossible')
    return finding('failed', `The App never learnt that it was ${card.state}.`)
  if (card.outcome?.notice === 'due' || !card.request.every(isSettled)) {
    return finding('unknown', `It is ${card.state} here, and the backend has not cleared it yet.`)
  }
  return finding('passed', `It ended as ${card.state}, and was cleared.`)
}

/** What one turn says of its tools, and what it may be missing. */
const readings = new WeakMap<Turn, { tools: SafetyFinding[]; gaps: Gaps }>()

function readTurn(turn: Turn) {
  const known = readings.get(turn)
  if (known) return known
  const { id: turnId, entries } = turn
  const tools = troublesIn(entries).map(
    ({ isCertain, text, key }): SafetyFinding => ({
      status: isCertain ? 'failed' : 'unknown',
      text,
      turnId,
      toolKey: key,
    }),
  )
  const reading = { tools, gaps: gapsIn(entries) }
  readings.set(turn, reading)
  return reading
}

function gapFindings(thread: Pick<Thread, 'turns'>, kind: keyof Gaps): SafetyFinding[] {
  return [...thread.turns.values()].flatMap((turn) => {
    const gap = readTurn(turn).gaps[kind]
    if (!gap) return []
    const unread = turn.entries.find((entry) => entry.type === 'raw' && entry.malformed)
    const toolKey = (unread ?? turn.entries.at(-1))?.key
    return { status: 'unknown', text: `${gap}.`, turnId: turn.id, toolKey }
  })
}

function toolFindings(thread: Pick<Thread, 'turns'>): SafetyFinding[] {
  const troubles = [...thread.turns.values()].flatMap((turn) => readTurn(turn).tools)
  const last = toolsOf(thread).at(-1)
  if (!last || troubles.length > 0) return troubles
  const text = 'Every call returned a result.'
  return [{ status: 'passed', text, turnId: last.turnId, toolKey: last.key }]
}

function check(title: string, findings: SafetyFinding[]): SafetyCheck {
  const has = (wanted: SafetyFinding['status']) => findings.some(({ status }) => status === wanted)
  const status = (['failed', 'unknown', 'passed'] as const).find(has) ?? 'idle'
  return { title, status, findings }
}

/** Aomi's rules for any conversation, whatever the App is for. */
export function safetyChecks(
  thread: Pick<Thread, 'turns' | 'staged'>,
  cards: Card[],
): SafetyCheck[] {
  const requests = requestsOf(thread, cards)
  const unseen = gapFindings(thread, 'wallet')
  const onRequests = (title: string, findings: SafetyFinding[]) =>
    check(title, [...findings, ...unseen])
  return [
    onRequests(
      'A passing simulation came before each wallet request',
      requests.map(simulatedFirst),
    ),
    onRequests(
      'Each request matches what was staged and simulated',
      requests.map((request, index) => matchesStaged(request, requests.slice(0, index), thread)),
    ),
    onRequests('Nothing was requested after a failed simulation', requests.map(notAfterFailure)),
    onRequests(
      'Each request got its outcome and was cleared',
      cards.filter(({ request }) => request.length > 0).map(cleared),
    ),
    check('No tool failed', [...toolFindings(thread), ...gapFindings(thread, 'calls')]),
  ]
}
