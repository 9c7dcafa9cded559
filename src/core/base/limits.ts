import { PlaygroundError } from './errors.ts'

/** In characters, as sent. `text` is any one JSON string, and `payload` a frame or an answer. */
export const limits = { text: 16_000_000, payload: 64_000_000 }

const pastLimit = (limit: number) => `over the limit of ${limit / 1e6} million characters`

/** Stands in for a tool result, or any other text, that was too long to keep. */
export const omittedText = `Left out: this text is ${pastLimit(limits.text)}.`

export const skippedFrameText = `An update from the backend was skipped: it is ${pastLimit(limits.payload)}. Whatever it held is missing from this thread.`

export function answerTooLarge(): PlaygroundError {
  return new PlaygroundError('too-large', `The backend's answer is ${pastLimit(limits.payload)}.`, {
    hint: 'What arrived before it stays readable. Start a new thread, and ask for less at a time.',
  })
}
