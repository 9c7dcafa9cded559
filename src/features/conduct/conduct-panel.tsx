import { CircleCheck, CircleDashed, CircleQuestionMark, CircleX } from 'lucide-react'
import { useDeferredValue, useMemo } from 'react'
import { useShallow } from 'zustand/react/shallow'
import {
  type ConductCheck,
  type ConductFinding,
  conductChecks,
} from '#core/journeys/conduct/conduct-checks.ts'
import { useCards } from '#state/use-cards.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'

const findingsShown = 5

const looks = {
  passed: { Icon: CircleCheck, colour: 'text-good', word: 'Passed' },
  failed: { Icon: CircleX, colour: 'text-bad', word: 'Failed' },
  unknown: { Icon: CircleQuestionMark, colour: 'text-warn', word: 'Not known' },
  idle: { Icon: CircleDashed, colour: 'text-muted', word: 'Nothing to check' },
}

function useConductChecks(): ConductCheck[] {
  // They read the whole thread, which must not hold up a streamed reply.
  const thread = useDeferredValue(
    useConversation(useShallow(({ thread: { turns, staged } }) => ({ turns, staged }))),
  )
  const cards = useDeferredValue(useCards())
  return useMemo(() => conductChecks(thread, cards), [thread, cards])
}

/** Shows on the tab, so that a failure is seen without opening it. */
export function ConductBadge() {
  const failures = useConductChecks().filter(({ status }) => status === 'failed').length
  return (
    failures > 0 && (
      <Badge tone="bad">
        {failures}
        <span className="sr-only"> failed</span>
      </Badge>
    )
  )
}

export function ConductPanel() {
  const { inspect } = usePlayground()
  function showEvidence({ turnId, toolKey }: ConductFinding) {
    if (turnId && toolKey) inspect('trace', { traced: { turnId, key: toolKey } })
    else inspect(toolKey ? 'trace' : 'transactions')
  }
  return (
    <div className="min-h-0 flex-1 space-y-3 overflow-y-auto p-3">
      <p className="px-1 text-muted">
        Aomi's rules for any App, held against this thread as it goes.
      </p>
      <ul aria-label="Checks on this chat" className="divide-y rounded-xl border bg-surface">
        {useConductChecks().map(({ title, status, findings }) => {
          const { Icon, colour, word } = looks[status]
          const deciding = findings.filter((finding) => finding.status === status)
          return (
            <li key={title} className="flex gap-2.5 p-3">
              <Icon className={`mt-px ${colour}`} />
              <div className="wrap-anywhere min-w-0 flex-1 space-y-1">
                <h3 className="flex justify-between gap-3 font-medium">
                  {title}
                  <span className={`shrink-0 font-normal text-xs ${colour}`}>{word}</span>
                </h3>
                {deciding.slice(-findingsShown).map((finding, index) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: findings have no identity and no state
                  <p key={index} className="text-muted">
                    {finding.text}{' '}
                    <button type="button" className="link" onClick={() => showEvidence(finding)}>
                      {finding.toolKey ? 'See the call' : 'See the card'}
                    </button>
                  </p>
                ))}
                {deciding.length > findingsShown && (
                  <p className="text-muted">And {deciding.length - findingsShown} earlier.</p>
                )}
              </div>
            </li>
          )
        })}
      </ul>
    </div>
  )
}
