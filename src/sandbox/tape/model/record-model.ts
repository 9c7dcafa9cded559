import type { Deck } from '../deck.ts'
import { spelling } from './pair-up.ts'
import {
  type Answer,
  type Asked,
  newsOf,
  replyOf,
  settingOf,
  type TapedStep,
} from './taped-step.ts'

/** Puts each of a model's replies on the tape, with what it had been told. */
export function recordModel({ tape }: Deck) {
  const steps: TapedStep[] = []
  const offered = new Map<string, string>()
  return {
    add(name: string, asked: Asked, answer: Answer): void {
      const changed = Object.entries(settingOf(asked)).filter(
        ([key, value]) => offered.get(key) !== spelling(value),
      )
      for (const [key, value] of changed) offered.set(key, spelling(value))
      steps.push({ ...Object.fromEntries(changed), ...newsOf(asked), reply: replyOf(answer) })
      const seconds = Math.max(0, Math.ceil((Date.now() - Date.parse(tape.recordedAt)) / 1000))
      tape.model = { name, seconds, steps }
    },
  }
}
