import { digest } from '#core/base/digest.ts'
import { type ParsedJourney, parseJourney } from '#core/journeys/parse-journey.ts'
import type { ListedJourney } from '#state/journeys.ts'

const readings = new WeakMap<ListedJourney, ParsedJourney & { textDigest: string }>()

/** Parses each version of a journey once, however many panes show it. */
export function readJourney(listed: ListedJourney) {
  const reading = readings.get(listed) ?? {
    ...parseJourney(listed.text),
    textDigest: digest(listed.text),
  }
  readings.set(listed, reading)
  return reading
}

export function storyOf(reading: ParsedJourney): string | undefined {
  if (reading.kind === 'draft') return reading.story.trim()
  return reading.kind === 'runnable' ? reading.journey.user_story.trim() : undefined
}

export const unrunnable = {
  draft: { name: 'Draft', tone: 'neutral', reason: 'This is a draft. Give it a turn to run it.' },
  'older-format': {
    name: 'Older format',
    tone: 'warn',
    reason: "This is Aomi's older app_test.json, which cannot be run.",
  },
  invalid: {
    name: 'Has errors',
    tone: 'bad',
    reason: 'Fix the errors under the editor to run it.',
  },
} as const
