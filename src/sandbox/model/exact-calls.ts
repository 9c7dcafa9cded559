import { randomUUID } from 'node:crypto'
import { isSafeNumber, parse } from 'lossless-json'

/** A call as the model wrote it. The AI SDK's parsed copy would have its large integers rounded. */
export type ModelCall = { id: string; name: string; args: string }

/** Marks a number that travels through the AI SDK as text, and leaves it as a number again. */
const exactMark = `exact-${randomUUID()}:`
const markedNumber = new RegExp(String.raw`\\?"${exactMark}([\d.eE+-]+)\\?"`, 'g')

const textMark = new RegExp(String.raw`${exactMark}#\d+;`, 'g')

/** Makes a text differ from its twins inside the AI SDK. It leaves as it was. */
export const setApart = (text: string, place: number) => `${exactMark}#${place};${text}`

export const exactFetch =
  (fetch: typeof globalThis.fetch): typeof fetch =>
  (url, init) => {
    const body = `${init?.body}`.replace(markedNumber, '$1').replace(textMark, '')
    // Following a redirect would carry the key to whichever host it names.
    const send = () => fetch(url, { ...init, body, redirect: 'manual' })
    // llama.cpp closes the connection that it promised to keep, just as the next step goes out on it.
    return send().catch((error) =>
      /^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/.test(error.cause?.code)
        ? send()
        : Promise.reject(error),
    )
  }

/** Providers refuse a history in which a call's arguments are anything but an object. */
export function markNumbers(args: string): object {
  try {
    const input = parse(args, null, (digits) =>
      isSafeNumber(digits) ? Number(digits) : exactMark + digits,
    )
    return input instanceof Object && !Array.isArray(input) ? input : {}
  } catch {
    return {}
  }
}
