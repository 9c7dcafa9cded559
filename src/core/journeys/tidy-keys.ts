import { closest, distance } from 'fastest-levenshtein'
import type * as z from 'zod/mini'
import { isTable, type Path } from '../manifests/findings.ts'
import { journeySchema } from './journey-schema.ts'

export interface StrayKey {
  path: Path
  /** The known key that is most like it. */
  nearest: string
  /** `twin`: that key is there too, in another letter case. `slip`: it is a typo away from it. */
  likeness: 'twin' | 'slip' | 'far'
}

/** One spelling for `must_call`, `MUST_CALL` and `mustCall`. */
export const foldKey = (key: string) => key.toLowerCase().replace(/(?<=.)[\s_-]/g, '')

function tidy(schema: z.core.$ZodType, value: unknown, path: Path): StrayKey[] {
  const { def } = (schema as z.core.$ZodTypes)._zod
  if (def.type === 'optional') return tidy(def.innerType, value, path)
  if (def.type === 'array' && Array.isArray(value))
    return value.flatMap((item, index) => tidy(def.element, item, [...path, index]))
  if (!isTable(value)) return []
  if (def.type === 'union') {
    const [, type] = Object.entries(value).find(([key]) => foldKey(key) === 'type') ?? []
    const option = def.options.find((one) => one._zod.propValues?.type?.has(type as string))
    return option ? tidy(option, value, path) : []
  }
  if (def.type !== 'object') return []

  const known = new Map(Object.keys(def.shape).map((key) => [foldKey(key), key]))
  return Object.entries(value).flatMap(([key, inner]): StrayKey[] => {
    const folded = foldKey(key.slice(0, 100))
    const clean = known.get(folded)
    delete value[key]
    // An absent value and `null` mean the same, except where a check compares with `null`.
    if (inner === null && clean !== 'equals') return []
    if (clean && !Object.hasOwn(value, clean)) {
      value[clean] = inner
      return tidy(def.shape[clean] as z.core.$ZodType, inner, [...path, clean])
    }
    const near = closest(folded, [...known.keys()])
    const likeness = clean ? 'twin' : distance(folded, near) <= 2 ? 'slip' : 'far'
    return [{ path: [...path, key], nearest: known.get(near) ?? near, likeness }]
  })
}

/** Respells a journey's keys as the schema has them, in place, and takes out those that it lacks. */
export const tidyKeys = (data: unknown) => tidy(journeySchema, data, [])
