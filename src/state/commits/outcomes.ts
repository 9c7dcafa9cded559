import type { CommitRecord } from '#core/commit/commit-record.ts'
import type { LogChunk } from '#core/thread/events.ts'

export function isRecordOf(thread: { backendUrl: string; sessionId: string }) {
  return ({ origin }: CommitRecord) =>
    origin.backendUrl === thread.backendUrl && origin.sessionId === thread.sessionId
}

export function outcomeChunk(record: CommitRecord, receivedAt: number): LogChunk {
  const { key: _key, origin: _origin, trail: _trail, ...outcome } = record
  return { receivedAt, events: [{ type: 'outcome', outcome }] }
}

/** A log with the journal's outcomes put in at their times. One that it holds already is not repeated. */
export function withOutcomes(log: LogChunk[], records: CommitRecord[]): LogChunk[] {
  const logged = log.flatMap(({ events }) =>
    events.flatMap((event) => (event.type === 'outcome' ? event.outcome : [])),
  )
  const due = records
    .flatMap((record) => {
      const moments = (record.trail ?? []).map(({ at, progress, ...rest }) => {
        const steps = record.steps.map((step, i) => ({
          ...step,
          progress: progress[i] ?? step.progress,
        }))
        return { at, record: { ...record, ...rest, steps } }
      })
      const last = moments.at(-1)
      if (last?.record.revision === record.revision) return moments
      return [...moments, { at: Math.max(last?.at ?? 0, log.at(-1)?.receivedAt ?? 0), record }]
    })
    .filter(({ record: { requestId, revision } }) =>
      logged.every((held) => held.requestId !== requestId || held.revision < revision),
    )
    .map(({ at, record }) => outcomeChunk(record, at))
    .sort((a, b) => a.receivedAt - b.receivedAt)

  const merged: LogChunk[] = []
  for (const chunk of log) {
    while (due[0] && due[0].receivedAt < chunk.receivedAt) merged.push(...due.splice(0, 1))
    merged.push(chunk)
  }
  return [...merged, ...due]
}
