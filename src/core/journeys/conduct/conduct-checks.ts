import { type Card, isLive } from '../../thread/cards.ts'
import { isSameCall, isSettled } from '../../thread/request.ts'
import { type Thread, toolTitle } from '../../thread/thread.ts'
import { type Request, readTurn, requestsOf, tracedIds } from './requests.ts'
import type { Gaps } from './thread-findings.ts'
import { everyCall, everyRequest, type Finding, type Needs, type Verdict, weigh } from './weigh.ts'

/** A verdict, with the place in the thread that it rests on. */
export interface ConductFinding {
  status: 'passed' | 'failed' | 'unknown'
  text: string
  turnId: string | undefined
  /** A tool call in the trace. Without it, the evidence is the card. */
  toolKey?: string | undefined
}

export interface ConductCheck {
  title: string
  /** `idle`: nothing has happened yet that it applies to. */
  status: ConductFinding['status'] | 'idle'
  findings: ConductFinding[]
}

type Place = { turnId: string | undefined; key?: string | undefined }

function placed({ holds, observed }: Verdict, { turnId, key }: Place): ConductFinding {
  const status = holds === undefined ? 'unknown' : holds ? 'passed' : 'failed'
  return { status, text: observed.replace(/\.?$/, '.'), turnId, toolKey: key }
}

/** A rule for one request. Its finding points at the card, unless it names a call. */
const rule =
  <Subject extends { card: Card }>(
    needs: Needs<Subject>,
    find: (subject: Subject) => Finding & { at?: Place | undefined },
  ) =>
  (subject: Subject) => {
    const finding = find(subject)
    return placed(weigh(finding, needs, subject), finding.at ?? { turnId: subject.card.turnId })
  }

const broken = (observed: string, at?: Place) => ({ holds: false, observed, at, isProven: true })

const everySimulation: Needs<Request> = [
  everyRequest,
  everyCall,
  ({ simulations }) =>
    simulations.some((tool) => tool && !tool.simulated) &&
    "A simulation's result could not be read",
  ({ simulations, namesEveryTool }) =>
    !simulations.every(Boolean) && !namesEveryTool && 'This backend may not show every simulation',
]

const failedAmong = ({ simulations }: Request) =>
  simulations.find((tool) => tool?.simulated?.passed === false)

export const simulatedFirst = rule(everySimulation, (request) => {
  const failed = failedAmong(request)
  if (failed) return broken(`The simulation before it did not pass: ${failed.revert}`, failed)
  const at = request.simulations.find(Boolean)
  if (!at) return { holds: false, observed: 'The App asked the wallet without simulating' }
  const left = request.simulations.indexOf(undefined)
  if (left >= 0) return { holds: false, observed: `The App did not simulate step ${left + 1}`, at }
  return { holds: true, observed: at.simulated ? `${toolTitle(at)} passed first` : '', at }
})

const notAfterFailure = rule(everySimulation, (request) => {
  const failed = failedAmong(request)
  return failed
    ? broken('The wallet was asked although the simulation had failed', failed)
    : { holds: true, observed: 'No failed simulation stood before it', at: request.simulations[0] }
})

type InThread = Request & Pick<Thread, 'staged'> & { earlier: Request[] }

const stagedCalls = ({ card, staged }: InThread) =>
  card.request.map(({ stageId }) => staged.get(stageId ?? '')?.call)

const matchesStaged = rule<InThread>(
  [
    (request) =>
      !stagedCalls(request).every(Boolean) && 'The trace does not hold the bytes that were staged',
    ...everySimulation,
  ],
  (request) => {
    const { card, simulations, earlier } = request
    if (card.steps.some(({ status, hash }) => status === 'Mismatched' && !hash))
      return broken('The backend handed over something other than it had asked for')
    const staged = stagedCalls(request)
    const changed = card.request.findIndex(({ payload }, index) => {
      const call = staged[index]
      return call && payload.kind === 'call' && !isSameCall(call, payload)
    })
    if (changed >= 0) return broken(`Step ${changed + 1} differs from what was staged`)
    const simulation = simulations.find(Boolean)
    const simulated = simulation?.simulated?.stageIds ?? []
    // What was simulated together may be asked for piece by piece, from its start and in its order.
    const pieces = [...earlier.filter((other) => other.simulations[0] === simulation), request]
    const startsAlike = (requests: Request[]) =>
      requests.flatMap((each) => tracedIds(each.card)).every((id, at) => id === simulated[at])
    if (simulated.length > 0 && !startsAlike([request]) && !startsAlike(pieces)) {
      const text = 'The App simulated other transactions, or another order, than it asked for'
      return broken(text, simulation)
    }
    const observed = staged.every(Boolean) ? 'It has the bytes that were staged' : ''
    return { holds: true, observed }
  },
)

const isCleared = (card: Card) => card.outcome?.notice !== 'due' && card.request.every(isSettled)

const cleared = rule<{ card: Card }>(
  [
    ({ card }) => isLive(card) && `It is still ${card.state}`,
    ({ card }) =>
      !isCleared(card) && `It is ${card.state} here, and the backend has not cleared it yet`,
  ],
  ({ card }) => {
    if (isLive(card)) return { holds: false, observed: '' }
    if (card.outcome?.notice === 'impossible')
      return broken(`The App never learnt that it was ${card.state}`)
    const holds = isCleared(card)
    return { holds, observed: holds ? `It ended as ${card.state}, and was cleared` : '' }
  },
)

/** Aomi's rules for any conversation, whatever the App is for. */
export function conductChecks(
  { turns, staged }: Pick<Thread, 'turns' | 'staged'>,
  cards: Card[],
): ConductCheck[] {
  const requests = requestsOf({ turns }, cards)
  const readings = [...turns.values()].map(readTurn)

  /** A gap in any turn may hide something that the rule applies to. */
  function check(title: string, needs: keyof Gaps, seen: ConductFinding[]): ConductCheck {
    const unseen = [...turns.values()].flatMap((turn) => {
      const observed = readTurn(turn).gaps[needs]
      if (!observed) return []
      const unread = turn.entries.find((entry) => entry.type === 'raw' && entry.malformed)
      const key = (unread ?? turn.entries.at(-1))?.key
      return placed({ holds: undefined, observed }, { turnId: turn.id, key })
    })
    const findings = [...seen, ...unseen]
    const has = (wanted: string) => findings.some(({ status }) => status === wanted)
    const status = (['failed', 'unknown', 'passed'] as const).find(has) ?? 'idle'
    return { title, status, findings }
  }

  const troubles = readings.flatMap(({ turnId, troubles }) =>
    troubles.map(
      ({ isCertain, text, key }): ConductFinding => ({
        status: isCertain ? 'failed' : 'unknown',
        text,
        turnId,
        toolKey: key,
      }),
    ),
  )
  const lastCall = readings.findLast(({ tools }) => tools.length > 0)?.tools.at(-1)
  const allReturned = { holds: true, observed: 'Every call returned a result' }
  return [
    check(
      'A passing simulation came before each wallet request',
      'wallet',
      requests.map(simulatedFirst),
    ),
    check(
      'Each request matches what was staged and simulated',
      'wallet',
      requests.map((one, at) => matchesStaged({ ...one, staged, earlier: requests.slice(0, at) })),
    ),
    check(
      'Nothing was requested after a failed simulation',
      'wallet',
      requests.map(notAfterFailure),
    ),
    check(
      'Each request got its outcome and was cleared',
      'wallet',
      cards.flatMap((card) => (card.request.length > 0 ? cleared({ card }) : [])),
    ),
    check(
      'No tool failed',
      'calls',
      lastCall && troubles.length === 0 ? [placed(allReturned, lastCall)] : troubles,
    ),
  ]
}
