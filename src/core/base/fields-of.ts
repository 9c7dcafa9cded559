export type Fields = Record<string, unknown>

/** Lets outside data of any shape be destructured. What is not an object has no fields. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}
