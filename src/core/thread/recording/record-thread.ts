import { mapText } from '../../base/map-text.ts'
import { redact } from '../../base/redact.ts'
import { signatureEraser } from '../../base/signature-eraser.ts'
import type { LogChunk, ThreadEvent } from '../events.ts'
import { type Recording, recordingFormat, recordingVersion } from './recording.ts'

const zeroes = (text: string) => '0'.repeat(text.length)
const wholeSignature = /0x[0-9a-f]{130}(?![0-9a-f])/gi
const namedSignature =
  /(?<=(?:signature|signed_?transaction|raw_?transaction)\w{0,10}\\{0,3}"\s{0,2}:\s{0,2}\\{0,3}"(?:0x)?)[a-z\d+/=]{64,}/gi

function signaturesIn(log: readonly LogChunk[]): string[] {
  // A smart account's signature has any length, so it is known only as what the wallet gave.
  const signatures: string[] = log
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === 'outcome' ? event.outcome.steps : []))
    .flatMap(({ progress }) => progress.signature ?? [])
  mapText(log, (text) => {
    for (const [signature] of text.matchAll(wholeSignature)) signatures.push(signature)
    return text
  })
  return signatures
}

/** They become zeroes, so that what held one is still valid hex. */
function withoutNamedSignatures(text: string): string {
  return text.replace(namedSignature, (value) =>
    value.startsWith('0x') ? `0x${zeroes(value.slice(2))}` : zeroes(value),
  )
}

function withoutAttempts(event: ThreadEvent): ThreadEvent {
  if (event.type !== 'outcome') return event
  const steps = event.outcome.steps.map(
    ({ request, progress: { attemptKey: _key, attemptId: _id, signature, ...progress } }) => ({
      request,
      progress: { ...progress, signature: signature && ('0x' as const) },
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
  const erase = signatureEraser(signaturesIn(log))
  const clean = <Data>(data: Data) =>
    mapText(redact(data, secrets), (text) => erase(withoutNamedSignatures(text)))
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
