import { mapText } from '../../base/map-text.ts'
import { redactorOf } from '../../base/redact.ts'
import { signatureEraser } from '../../base/signatures.ts'
import type { LogChunk, ThreadEvent } from '../events.ts'
import { type Recording, recordingFormat, recordingVersion } from './recording.ts'

function withoutAttempts(event: ThreadEvent): ThreadEvent {
  if (event.type !== 'outcome') return event
  const steps = event.outcome.steps.map(
    ({ request, progress: { attemptKey: _key, attemptId: _id, ...progress } }) => ({
      request,
      progress,
    }),
  )
  return { ...event, outcome: { ...event.outcome, steps } }
}

type About = Pick<Recording, 'title' | 'app' | 'protocol' | 'chains'>

/** A thread as a recording. `secrets` are the keys, tokens and ids that must appear nowhere in it. */
export function recordThread(
  log: readonly LogChunk[],
  about: About,
  secrets: (string | undefined)[],
): Recording {
  const redact = redactorOf(secrets)
  const erase = signatureEraser(log)
  const clean = <Data>(data: Data) => mapText(data, (text, field) => erase(redact(text), field))
  const recordedAt = log[0]?.receivedAt ?? Date.now()
  return {
    format: recordingFormat,
    version: recordingVersion,
    ...clean(about),
    recordedAt,
    frames: log.map(({ receivedAt, events }) => ({
      ms: Math.max(0, receivedAt - recordedAt),
      events: clean(events.map(withoutAttempts)),
    })),
  }
}
