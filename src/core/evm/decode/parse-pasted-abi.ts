import { stripComments } from 'jsonc-parser'
import { type AbiFunction, parseAbi } from 'viem'
import * as z from 'zod/mini'
import { messageOf, PlaygroundError } from '../../base/errors.ts'
import { tryParseJson } from '../../base/json.ts'
import { abiFunctionSchema } from '../../thread/recording/abi-function.ts'

const maxLength = 1_000_000

const wrapperSchema = z.object({ abi: z.optional(z.unknown()), result: z.optional(z.unknown()) })

function refuse(message: string, detail?: string): PlaygroundError {
  const hint = 'Paste a JSON ABI, a compiler artifact, or one function signature on each line.'
  return new PlaygroundError('bad-input', message, { hint, detail })
}

/** An ABI that was copied from a README or a chat comes in a fence, with prose around it. */
function withoutWrapping(pasted: string): string {
  const [, fenced = pasted] = pasted.split(/^[ \t]*(?:```|~~~).*$/m)
  return stripComments(fenced).trim()
}

function itemsOf(text: string): unknown[] {
  if (!/^[[{]/.test(text)) {
    const lines = text
      .split('\n')
      .map((line) => line.trim().replace(/;$/, ''))
      .filter((line) => line && !line.startsWith('#'))
    return lines.map((line) => (/^\w+\(/.test(line) ? `function ${line}` : line))
  }
  const json = tryParseJson(text)
  if (json === undefined) throw refuse('That is not valid JSON.')
  // A compiler artifact holds it under `abi`, and an explorer's answer as text under `result`.
  const { abi, result } = wrapperSchema.safeParse(json).data ?? {}
  return [abi ?? (typeof result === 'string' ? tryParseJson(result) : json)].flat()
}

/** The functions of an ABI, in any of the forms that people copy. */
export function parsePastedAbi(pasted: string): AbiFunction[] {
  if (pasted.length > maxLength) throw refuse('That ABI is longer than 1 MB.')
  let items = itemsOf(withoutWrapping(pasted))
  if (items.every((item) => typeof item === 'string')) {
    try {
      items = [...parseAbi(items)]
    } catch (error) {
      throw refuse('One of those signatures cannot be read.', messageOf(error))
    }
  }
  const functions = items.flatMap((item) => abiFunctionSchema.safeParse(item).data ?? [])
  if (functions.length === 0) throw refuse('That ABI has no functions.')
  return functions
}
