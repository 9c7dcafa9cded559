import { mapText } from '../map-text.ts'
import { redact } from '../redact.ts'
import type { LogChunk, ThreadEvent } from '../thread/events.ts'
import { type Recording, recordingFormat, recordingVersion } from './recording.ts'

const zeroes = (text: string) => '0'.repeat(text.length)
const wholeSignature = /(?<=0x)[0-9a-f]{130}(?![0-9a-f])/gi
const namedSignature =
  /(?<=(?:signature|signed_?transaction|raw_?transaction)\w{0,10}\\{0,3}"\s{0,2}:\s{0,2}\\{0,3}"(?:0x)?)[a-z\d+/=]{64,}/gi

/** The two halves of every signature that we can recognise. Calldata carries them apart. */
function signatureParts(events: ThreadEvent[]): string[] {
  const parts = new Set<string>()
  mapText(events, (text) => {
    for (const [hex] of text.matchAll(wholeSignature))
      parts.add(hex.slice(0, 64)).add(hex.slice(64, 128))
    return text
  })
  // Calldata of the same length is mostly zeroes, and its words are no secret.
  return [...parts].filter((part) => !part.includes('000000000000'))
}

/** Signatures become zeroes, so that what held one is still valid hex. */
function withoutSignatures(text: string, parts: RegExp | undefined): string {
  const rest = text.replace(namedSignature, (value) =>
    value.startsWith('0x') ? `0x${zeroes(value.slice(2))}` : zeroes(value),
  )
  return parts ? rest.replace(parts, zeroes) : rest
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
  const parts = signatureParts(log.flatMap(({ events }) => events))
  const partsPattern = parts.length > 0 ? new RegExp(parts.join('|'), 'gi') : undefined
  const clean = (text: string) => withoutSignatures(redact(text, secrets), partsPattern)
  const recordedAt = log[0]?.receivedAt ?? Date.now()
  return {
    format: recordingFormat,
    version: recordingVersion,
    ...mapText(about, clean),
    recordedAt,
    frames: log.map(({ receivedAt, events }) => ({
      ms: Math.max(0, receivedAt - recordedAt),
      events: mapText(events.map(withoutAttempts), clean),
    })),
  }
}
