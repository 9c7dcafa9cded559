import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { actionSchema, actionsOf } from '../evm/decode/actions.ts'
import { describeIntent } from '../evm/decode/describe-intent.ts'
import { headlineOf } from '../evm/decode/headline.ts'
import { creditsOf } from '../evm/descriptors/description.ts'
import type { Card, CardState } from '../thread/cards.ts'
import type { DecodedCard, Review } from './review.ts'
import type { Risk } from './risks/find-risks.ts'
import { worstSentences } from './worst-words.ts'

/** A card's words and risks as plain data, for wherever the card itself is not on screen. */
export const cardSummarySchema = z.object({
  state: z.custom<CardState>((state) => typeof state === 'string'),
  headline: z.string(),
  chainId: z.optional(z.number()),
  from: z.optional(addressSchema),
  blockedBy: z.optional(z.string()),
  /** Whose words they are, where they come from a descriptor. */
  credits: z.optional(z.array(z.string())),
  steps: z.array(
    z.object({
      does: z.array(z.string()),
      actions: z.optional(z.array(actionSchema)),
      claimedLabel: z.optional(z.string()),
    }),
  ),
  /** The least that you get, the most that you pay and what stays exposed, in sentences. */
  atWorst: z.optional(z.string()),
  /** The most serious first. `step` counts from 0. */
  risks: z.array(
    z.object({
      level: z.enum(['serious', 'caution', 'unchecked']),
      rule: z.string(),
      text: z.string(),
      step: z.optional(z.number()),
    }),
  ),
})
export type CardSummary = z.infer<typeof cardSummarySchema>

export function headlineOfCard(card: Card, { intents, words }: DecodedCard): string {
  const isWhole = intents.every((own) => own.length > 0)
  const fallback =
    card.request.length > 0 ? 'A request that cannot be signed here' : 'A staged transaction'
  return (isWhole && headlineOf(intents.flat(), words)) || fallback
}

const levels: Risk['level'][] = ['serious', 'caution', 'unchecked']

export function summariseCard(card: Card, review: Review): CardSummary {
  const { state, chainId, from, blockedBy } = card
  const credits = creditsOf(review.intents.flat())
  const worst = review.worst ? worstSentences(review.worst, review.words) : []
  return {
    state,
    headline: headlineOfCard(card, review),
    chainId,
    from,
    blockedBy,
    ...(credits.length > 0 && { credits }),
    steps: card.steps.map(({ label }, index) => ({
      does: (review.intents[index] ?? []).map((intent) => describeIntent(intent, review.words)),
      actions: review.intents[index]?.flatMap((intent) => actionsOf(intent, from)),
      claimedLabel: label,
    })),
    ...(worst.length > 0 && { atWorst: `${worst.join('. ')}.` }),
    risks: levels
      .flatMap((wanted) => review.risks.filter(({ level }) => level === wanted))
      .map(({ level, rule, text, step }) => ({ level, rule, text, step })),
  }
}
