import type { CardSummary } from './card-summary.ts'

export const riskTitles = {
  serious: 'Serious risk',
  caution: 'Take care',
  unchecked: 'Could not be checked',
} as const

/** Each risk as one line of text, under the title that the page gives it, after any credit and the worst case. */
export function riskLines({ risks, steps, credits = [], atWorst }: CardSummary): string[] {
  const lines = risks.map(({ level, step, text }) => {
    const place = steps.length > 1 && step !== undefined ? ` in step ${step + 1}` : ''
    return `${riskTitles[level]}${place}: ${text}`
  })
  return [...credits, ...(atWorst ? [atWorst] : []), ...lines]
}
