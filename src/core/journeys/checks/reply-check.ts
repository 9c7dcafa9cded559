import { shorten } from '../../base/format.ts'
import type { EvidenceCheck } from '../journey-schema.ts'
import { type Answer, allOf } from './answer.ts'
import { type Check, unsure } from './check.ts'

/** The engine's time is at most the pattern's size times the text's, and this keeps it near a second. */
const maxSteps = 20_000_000

const fold = (text: string) => text.normalize('NFKC').replace(/\s+/g, ' ')

/** The passage that holds some words, as they were written or as they read once Markdown is shown. */
function passageWith(words: string, reply: string): string | undefined {
  const wanted = fold(words).toLowerCase()
  for (const text of [reply, reply.replace(/[*`\\]/g, '')].map(fold)) {
    const at = text.toLowerCase().indexOf(wanted)
    if (at >= 0) return text.slice(Math.max(0, at - 30), at + wanted.length + 30)
  }
}

async function isMatch(pattern: string, reply: string): Promise<boolean> {
  const { RE2JS } = await import('re2js')
  const compiled = RE2JS.compile(pattern)
  if (compiled.programSize() * reply.length > maxSteps)
    throw new Error('The reply is too long for a pattern of this size')
  return compiled.test(reply)
}

export function replyCheck({
  contains,
  not_contains,
  matches,
}: Extract<EvidenceCheck, { type: 'answer' }>): Check {
  const wishes = [
    contains && `contains "${contains}"`,
    not_contains && `does not contain "${not_contains}"`,
    matches && `matches /${matches}/`,
  ]
  return {
    title: 'Answers as expected',
    expected: `The reply ${wishes.filter(Boolean).join(' and ')}`,
    async judge({ entries, gaps }) {
      const reply = entries
        .flatMap((entry) =>
          entry.type === 'message' && entry.sender === 'agent' ? entry.text : [],
        )
        .join('\n\n')
      const found = (isFound: boolean): Answer => isFound || (gaps.words ? undefined : false)
      const leak = not_contains && passageWith(not_contains, reply)
      if (leak !== undefined) return { holds: false, observed: `It said "…${shorten(leak, 300)}…"` }
      const holds = allOf([
        !contains || found(passageWith(contains, reply) !== undefined),
        !not_contains || (gaps.words || !reply ? undefined : true),
        !matches || found(await isMatch(matches, reply)),
      ])
      if (holds) return { holds, observed: 'As expected' }
      return unsure(
        { holds, observed: shorten(fold(reply), 200) || 'The App said nothing' },
        gaps.words,
      )
    },
  }
}
