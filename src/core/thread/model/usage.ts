import * as z from 'zod/mini'
import { plural } from '../../base/format.ts'
import { groupBy } from '../../base/group-by.ts'
import { type ModelStep, modelStepSchema } from './model-step.ts'

/** What some steps used, as plain data. A sum is of the steps whose figure is known. */
export const modelUsageSchema = z.object({
  model: z.string(),
  steps: z.number(),
  /** Absent where no step was counted. */
  tokens: modelStepSchema.shape.tokens,
  uncountedSteps: z.number(),
  /** Absent where no step has a price. */
  costUsd: z.optional(z.number().check(z.refine((cost) => cost === 0 || cost >= 1e-9))),
  unpricedSteps: z.number(),
})
export type ModelUsage = z.infer<typeof modelUsageSchema>
export type Usage = Omit<ModelUsage, 'model'>

export const billionthsInDollar = 1e9

export function usageOfStep({ model, tokens, cost }: ModelStep): ModelUsage {
  return {
    model,
    steps: 1,
    tokens,
    uncountedSteps: tokens ? 0 : 1,
    costUsd: cost === undefined ? undefined : Number(cost) / billionthsInDollar,
    unpricedSteps: cost === undefined ? 1 : 0,
  }
}

export function totalUsage(parts: readonly Usage[]): Usage {
  const sum = (figure: (part: Usage) => number | undefined) =>
    parts.reduce((total, part) => total + (figure(part) ?? 0), 0)
  // Whole billionths add up exactly, and fractions of a dollar do not.
  const cost = sum(({ costUsd = 0 }) => Math.round(costUsd * billionthsInDollar))
  const tokens = {
    input: sum((part) => part.tokens?.input),
    cached: sum((part) => part.tokens?.cached),
    output: sum((part) => part.tokens?.output),
  }
  const isPriced = parts.some(({ costUsd }) => costUsd !== undefined)
  return {
    steps: sum((part) => part.steps),
    tokens: parts.some((part) => part.tokens) ? tokens : undefined,
    uncountedSteps: sum((part) => part.uncountedSteps),
    costUsd: isPriced ? cost / billionthsInDollar : undefined,
    unpricedSteps: sum((part) => part.unpricedSteps),
  }
}

export function usageByModel(parts: readonly ModelUsage[]): ModelUsage[] {
  return groupBy(parts, ({ model }) => model).map((group) => ({
    model: group[0]?.model ?? '',
    ...totalUsage(group),
  }))
}

/** A small amount keeps three digits, so that only nothing reads as $0.00. */
export function formatDollars(dollars: number): string {
  const digits = dollars > 0 && dollars < 1 ? 2 - Math.floor(Math.log10(dollars)) : 2
  return `$${dollars.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: digits })}`
}

export function costText({ costUsd, unpricedSteps }: Usage): string {
  if (costUsd === undefined) return 'unknown'
  return `${unpricedSteps > 0 ? 'at least ' : ''}${formatDollars(costUsd)}`
}

export function tokensText({ tokens, uncountedSteps }: Usage): string {
  if (!tokens) return 'unknown'
  const [input, cached, output] = [tokens.input, tokens.cached, tokens.output].map((count) =>
    count.toLocaleString('en'),
  )
  return `${uncountedSteps > 0 ? 'at least ' : ''}${input} in (${cached} cached), ${output} out`
}

export const usageText = (usage: Usage) => `tokens ${tokensText(usage)}, cost ${costText(usage)}`

export const modelUsageText = (usage: ModelUsage) =>
  `${usage.model}: ${plural(usage.steps, 'step')}, ${usageText(usage)}`
