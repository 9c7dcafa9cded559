import { mapText } from '../map-text.ts'
import { redact } from '../redact.ts'

/** A copy of plain data, with the credentials taken out of all its text. */
export function redactDeep<Data>(data: Data, credentials: string[]): Data {
  return mapText(data, (text) => redact(text, credentials))
}
