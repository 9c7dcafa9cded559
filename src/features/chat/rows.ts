import type { Outgoing } from '#core/thread/conversation.ts'
import type { LiveText } from '#core/thread/events.ts'
import { type EntryNode, nestEntries } from '#core/thread/nest-entries.ts'
import { orderTurns } from '#core/thread/order-turns.ts'
import type { Thread, Turn } from '#core/thread/thread.ts'

export type Row = { key: string } & (
  | { kind: 'entry'; turnId: string; node: EntryNode }
  | { kind: 'live-text' }
  | { kind: 'failure'; turn: Turn }
  | { kind: 'echo'; text: string }
  | { kind: 'marker'; text: string }
)

const rowsByTurn = new WeakMap<Turn, Row[]>()

function isBlank({ entry }: EntryNode): boolean {
  return entry.type === 'message' && !entry.streaming && entry.text.trim() === ''
}

function rowsOfTurn(turn: Turn): Row[] {
  const cached = rowsByTurn.get(turn)
  if (cached) return cached
  const rows = nestEntries(turn)
    .filter((node) => !isBlank(node))
    .map((node): Row => ({ kind: 'entry', key: node.entry.key, turnId: turn.id, node }))
  if (turn.cause) {
    rows.unshift({
      kind: 'marker',
      key: `start ${turn.id}`,
      text: "The App heard the wallet's outcome",
    })
  }
  const key = `end ${turn.id}`
  if (turn.state === 'interrupted') rows.push({ kind: 'marker', key, text: 'Stopped' })
  if (turn.state === 'failed') rows.push({ kind: 'failure', key, turn })
  rowsByTurn.set(turn, rows)
  return rows
}

/** The transcript, flat, for a virtual list. Live text has the key of the message that it becomes. */
export function rowsOf(
  thread: Pick<Thread, 'turns' | 'steps' | 'staged'>,
  liveTexts: Pick<LiveText, 'key' | 'turnId'>[],
  outgoing: Outgoing | undefined,
): Row[] {
  const rows: Row[] = []
  const liveTextRow = ({ key }: Pick<LiveText, 'key'>): Row => ({ kind: 'live-text', key })
  const echo: Row[] =
    outgoing && outgoing.state !== 'unconfirmed'
      ? [{ kind: 'echo', key: 'echo', text: outgoing.text }]
      : []
  const answering =
    echo.length > 0 && [...thread.turns.values()].slice(outgoing?.after).find((t) => !t.cause)

  for (const turn of orderTurns(thread)) {
    if (turn === answering) rows.push(...echo)
    for (const row of rowsOfTurn(turn)) rows.push(row)
    for (const liveText of liveTexts) {
      const isStored =
        liveText.turnId === turn.id && turn.entries.some(({ key }) => key === liveText.key)
      if (liveText.turnId === turn.id && !isStored) rows.push(liveTextRow(liveText))
    }
  }
  if (!answering) rows.push(...echo)
  rows.push(...liveTexts.filter(({ turnId }) => !thread.turns.has(turnId)).map(liveTextRow))
  return rows
}
