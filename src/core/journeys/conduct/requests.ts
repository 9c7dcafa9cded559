import type { Card } from '../../thread/cards.ts'
import type { ToolCall } from '../../thread/events.ts'
import type { Thread, Turn } from '../../thread/thread.ts'
import { type Gaps, gapsIn, toolsIn, troublesIn } from './thread-findings.ts'

type PlacedTool = ToolCall & { turnId: string }

/** The page checks the whole thread after each event, which changes one turn. */
const readings = new WeakMap<Turn, ReturnType<typeof read>>()

const read = ({ id: turnId, entries }: Turn) => ({
  turnId,
  tools: toolsIn(entries).map((tool): PlacedTool => ({ ...tool, turnId })),
  troubles: troublesIn(entries),
  gaps: gapsIn(entries),
})

export function readTurn(turn: Turn) {
  const reading = readings.get(turn) ?? read(turn)
  readings.set(turn, reading)
  return reading
}

/** A card's stage ids as a trace names them. Some adapters add to them. */
export const tracedIds = ({ stageIds }: Card) => stageIds.map((id) => id.replace(/@.*/, ''))

/** A request for transactions, with what the App did before it asked. */
export interface Request {
  card: Card
  /**
   * For each transaction, the App's last simulation of it. One that a route enforces is the App's.
   * The review that the host makes at commit is not.
   */
  simulations: (PlacedTool | undefined)[]
  /** Of the turns in which a later simulation could be hidden. */
  gaps: Pick<Gaps, 'calls' | 'wallet'>
  namesEveryTool: boolean
}

/** A call that ended in an error simulated nothing. Any other may have, whatever its result looks like. */
const isUnread = ({ role, status, simulated }: ToolCall) =>
  role === 'simulate' && status !== 'failed' && !simulated

export function requestsOf(thread: Pick<Thread, 'turns'>, cards: Card[]): Request[] {
  const requested = cards.filter(({ request }) => request[0]?.payload.kind === 'call')
  const turns = requested.length > 0 ? [...thread.turns.values()].map(readTurn) : []
  const tools = turns.flatMap((turn) => turn.tools)
  const askedSoFar = new Map<string | undefined, number>()
  /** A backend may give a number out again, and a simulation of its earlier holder counts for nothing. */
  const holders = new Map<string, { stageId: string | undefined; askedAt: number }>()
  return requested.map((card) => {
    // The nth request of a turn comes from its nth commit call.
    const nth = askedSoFar.get(card.turnId) ?? 0
    askedSoFar.set(card.turnId, nth + 1)
    const turnAt = turns.findIndex(({ turnId }) => turnId === card.turnId)
    const inTurn = turns[turnAt]?.tools ?? []
    const commit =
      inTurn.filter(({ role, status }) => role === 'commit' && status !== 'failed')[nth] ??
      inTurn.at(-1)
    const upToTurn = turnAt < 0 ? turns : turns.slice(0, turnAt + 1)
    const last = commit ?? upToTurn.findLast((turn) => turn.tools.length > 0)?.tools.at(-1)
    const before = tools.slice(0, last ? tools.indexOf(last) + 1 : 0)
    const lastStaged = before.findLastIndex(({ role }) => role === 'stage')
    const ids = tracedIds(card)
    const simulations = (ids.length > 0 ? ids : ['']).map((id, index) => {
      const [stageId, holder] = [card.stageIds[index], holders.get(id)]
      const since = holder && holder.stageId !== stageId ? holder.askedAt : 0
      holders.set(id, { stageId, askedAt: before.length })
      return before.findLast((tool, position) => {
        if (position < since) return false
        if (!tool.simulated) return isUnread(tool)
        const { stageIds } = tool.simulated
        return id && stageIds.length > 0 ? stageIds.includes(id) : position > lastStaged
      })
    })
    const first = upToTurn.findIndex(({ turnId }) => simulations.some((s) => s?.turnId === turnId))
    const searched = upToTurn.slice(simulations.every(Boolean) ? first : 0)
    const gap = (kind: keyof Gaps) => searched.find(({ gaps }) => gaps[kind])?.gaps[kind]
    return {
      card,
      simulations,
      gaps: { calls: gap('calls'), wallet: gap('wallet') },
      namesEveryTool:
        inTurn.length > 0 && searched.every((turn) => turn.tools.every(({ name }) => name)),
    }
  })
}
