import { redact } from '../redact.ts'

/** A copy of plain data, with the credentials taken out of all its text. */
export function redactDeep<Data>(data: Data, credentials: string[]): Data {
  if (typeof data === 'string') return redact(data, credentials) as Data
  if (Array.isArray(data)) return data.map((item) => redactDeep(item, credentials)) as Data
  if (typeof data !== 'object' || data === null) return data
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, redactDeep(value, credentials)]),
  ) as Data
}
