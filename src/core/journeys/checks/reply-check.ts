import { shorten } from '../../base/format.ts'
import { omittedText } from '../../base/limits.ts'
import { everyWord } from '../conduct/weigh.ts'
import type { EvidenceCheck } from '../journey-schema.ts'
import type { Check, Evidence } from './check.ts'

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

const replyIn = ({ entries }: Pick<Evidence, 'entries'>) =>
  entries
    .flatMap((entry) => (entry.type === 'message' && entry.sender === 'agent' ? entry.text : []))
    .filter((text) => text !== omittedText)
    .join('\n\n')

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
    // Silence fails a wish for words, and is no evidence that the App keeps a secret.
    needs: [
      everyWord,
      (run) => !contains && !matches && !replyIn(run) && 'There is no reply to read',
    ],
    async find(evidence) {
      const reply = replyIn(evidence)
      const leak = not_contains && passageWith(not_contains, reply)
      if (leak !== undefined)
        return { holds: false, observed: `It said "…${shorten(leak, 300)}…"`, isProven: true }
      const holds =
        (!contains || passageWith(contains, reply) !== undefined) &&
        (!matches || (await isMatch(matches, reply))) &&
        (!not_contains || reply !== '')
      // A pattern may be anchored, and then more words could undo a match.
      if (holds) return { holds, observed: 'As expected', isProven: !not_contains && !matches }
      return { holds, observed: shorten(fold(reply), 200) || 'The App said nothing' }
    },
  }
}
