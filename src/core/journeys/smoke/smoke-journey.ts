import type { Journey } from '../journey-schema.ts'

export const smokePrompt = 'What can you do? Answer in words, and take no action.'

/** Nobody holds its key. An App that sees no wallet could not stage, whatever it meant to do. */
const address = '0x1111111111111111111111111111111111111111'

/** A smoke test is a journey of one turn, which is run with `needsAnswer`. */
export function smokeJourney(prompt = smokePrompt): Journey {
  return {
    user_story: 'Answers, and stages nothing',
    wallet_seed: { address },
    turns: [{ prompt }],
    x_checks: [{ type: 'nothing_staged' }],
    unknownChecks: [],
  }
}
