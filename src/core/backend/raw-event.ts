import { digest } from '../base/digest.ts'
import type { RawEvent } from '../thread/events.ts'

/** Keeps what an adapter cannot read, so that it shows and breaks nothing. */
export function rawEvent(name: string, raw: string, malformed: boolean): RawEvent {
  const id = `raw:${digest(raw)}`
  return { type: 'raw', id, key: id, name, raw, malformed }
}
