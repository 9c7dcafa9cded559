/** A copy of plain data, with all its text put through `change`. */
export function mapText<Data>(data: Data, change: (text: string) => string): Data {
  if (typeof data === 'string') return change(data) as Data
  if (Array.isArray(data)) return data.map((item) => mapText(item, change)) as Data
  if (typeof data !== 'object' || data === null) return data
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, mapText(value, change)]),
  ) as Data
}
