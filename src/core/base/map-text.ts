/** A copy of plain data, with all its text put through `change`, which hears what field holds it. */
export function mapText<Data>(
  data: Data,
  change: (text: string, field: string) => string,
  field = '',
): Data {
  if (typeof data === 'string') return change(data, field) as Data
  if (Array.isArray(data)) return data.map((item) => mapText(item, change, field)) as Data
  if (typeof data !== 'object' || data === null) return data
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, mapText(value, change, key)]),
  ) as Data
}
