import type { Descriptor } from '@ethereum-sourcify/clear-signing'
import * as z from 'zod/mini'
import { PlaygroundError } from '../../base/errors.ts'

export const maxDescriptorLength = 1_000_000

/** The library checks the rest as it formats, and gives no words for what it cannot use. */
const descriptorSchema = z.looseObject({
  includes: z.optional(z.string()),
  metadata: z.optional(z.looseObject({ owner: z.optional(z.string()) })),
  display: z.optional(
    z.looseObject({ formats: z.optional(z.record(z.string(), z.looseObject({}))) }),
  ),
})

function refuse(message: string, hint = 'Paste a whole ERC-7730 descriptor.'): PlaygroundError {
  return new PlaygroundError('bad-input', message, { hint })
}

/** A descriptor may state its own contract's symbol and decimals. The chain is asked instead. */
function withoutOwnUnits(key: string, value: unknown): unknown {
  return /^token(Path)?$/.test(key) && value === '$.metadata.token' ? '@.to' : value
}

export function parseDescriptor(text: string): Descriptor {
  let json: unknown
  try {
    json = JSON.parse(text, withoutOwnUnits)
  } catch (error) {
    throw refuse('That descriptor is not valid JSON.', (error as Error).message.slice(0, 200))
  }
  const { data, error } = descriptorSchema.safeParse(json)
  if (data) return data as Descriptor
  throw refuse(`That descriptor is damaged at ${z.core.toDotPath(error.issues[0]?.path ?? [])}.`)
}

/** The descriptor in what a builder pasted, as JSON text. Nothing, if it is no descriptor at all. */
export function readPastedDescriptor(pasted: string): string | undefined {
  if (!/"(display|includes)"\s*:/.test(pasted)) return undefined
  if (pasted.length > maxDescriptorLength) throw refuse('That descriptor is longer than 1 MB.')
  // `trim` also takes a byte order mark.
  const text = (/^```.*\r?\n([\s\S]*?)^```/m.exec(pasted.trim())?.[1] ?? pasted).trim()
  const descriptor = parseDescriptor(text)
  if (descriptor.includes) {
    throw refuse(
      'That descriptor includes another file, which the page cannot open.',
      "Copy that file's formats into it, and remove “includes”.",
    )
  }
  if (Object.keys(descriptor.display?.formats ?? {}).length === 0)
    throw refuse('That descriptor has nothing under display.formats.')
  return JSON.stringify(descriptor)
}
