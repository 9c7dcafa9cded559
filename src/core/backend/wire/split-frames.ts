import { append } from './clip.ts'

/** Splits an event stream into its frames as written, holding only the start of a very long one. */
export function splitFrames(onFrame: (text: string, isBroken: boolean) => void) {
  let head = ''
  /** The last few characters, which may be the start of a blank line. */
  let carry = ''
  function emit(rest: string, isBroken: boolean) {
    const text = append(head, rest)
    head = ''
    if (text.trim()) onFrame(text, isBroken)
  }
  return {
    feed(text: string) {
      const parts = (carry + text).split(/\r?\n\r?\n/)
      const unfinished = parts.pop() ?? ''
      for (const part of parts) emit(part, false)
      head = append(head, unfinished.slice(0, -3))
      carry = unfinished.slice(-3)
    },
    end: () => emit(carry, true),
  }
}
