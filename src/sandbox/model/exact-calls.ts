import { randomUUID } from 'node:crypto'
import type { LanguageModelMiddleware } from 'ai'
import { isSafeNumber, parse } from 'lossless-json'

/** A call as the model wrote it. The AI SDK's parsed copy would have its large integers rounded. */
export type ModelCall = { id: string; name: string; args: string }

/** Marks a number that travels through the AI SDK as text, and leaves it as a number again. */
const exactMark = `exact-${randomUUID()}:`
const markedNumber = new RegExp(String.raw`\\?"${exactMark}([\d.eE+-]+)\\?"`, 'g')

const textMark = new RegExp(String.raw`${exactMark}#\d+;`, 'g')

/** Makes a text differ from its twins inside the AI SDK. It leaves as it was. */
export const setApart = (text: string, place: number) => `${exactMark}#${place};${text}`

export const exactFetch: typeof fetch = (url, init) => {
  const body = `${init?.body}`.replace(markedNumber, '$1').replace(textMark, '')
  // Following a redirect would carry the key to whichever host it names.
  const send = () => fetch(url, { ...init, body, redirect: 'manual' })
  // llama.cpp closes the connection that it promised to keep, just as the next step goes out on it.
  return send().catch((error) =>
    /^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/.test(error.cause?.code) ? send() : Promise.reject(error),
  )
}

/** Providers refuse a history in which a call's arguments are anything but an object. */
function markNumbers(args: string): string {
  try {
    const input = parse(args, null, (digits) =>
      isSafeNumber(digits) ? Number(digits) : exactMark + digits,
    )
    return input instanceof Object && !Array.isArray(input) ? JSON.stringify(input) : '{}'
  } catch {
    return '{}'
  }
}

/** Puts each call into `calls` before the AI SDK parses it. `usedIds` are those of the history. */
export function exactCalls(calls: ModelCall[], usedIds: Set<string>): LanguageModelMiddleware {
  const written = new Map<string, string>()
  return {
    specificationVersion: 'v3',
    async wrapStream({ doStream }) {
      const { stream, ...rest } = await doStream()
      const tapped = stream.pipeThrough(
        new TransformStream({
          transform(part, controller) {
            if (part.type === 'tool-input-start') written.set(part.id, '')
            if (part.type === 'tool-input-delta') {
              written.set(part.id, written.get(part.id) + part.delta)
            }
            if (part.type !== 'tool-call') return controller.enqueue(part)
            const { toolCallId: given, toolName: name, input } = part
            // Some local servers give every call one id, which their own templates then confuse.
            const id = given && !usedIds.has(given) ? given : `call_${randomUUID().slice(0, 13)}`
            usedIds.add(id)
            // OpenRouter's package puts `{}` in place of broken JSON, and the tool would then run.
            const args = (input === '{}' && written.get(given)) || input
            calls.push({ id, name, args })
            controller.enqueue({ ...part, toolCallId: id, input: markNumbers(args) })
          },
        }),
      )
      return { ...rest, stream: tapped }
    },
  }
}
