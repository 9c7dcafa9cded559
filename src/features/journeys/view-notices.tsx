import { useStore } from 'zustand'
import { plural } from '#core/base/format.ts'
import { usePart, usePlayground } from '#state/use-playground.ts'
import { ErrorNotice, HideButton, Notice } from '#ui/notice.tsx'
import { createOpener } from './open-files.ts'
import { useRound } from './use-round.ts'

/** What was asked for and did not happen. */
export function ViewNotices({ error }: { error: Error | null }) {
  const { round } = usePlayground().journeys
  const { refusals } = usePart(createOpener)
  const refused = useStore(refusals)
  const { dropped, total, withoutApp, isRunning } = useRound()
  return (
    <div className="max-h-48 shrink-0 space-y-2 overflow-y-auto border-b p-3 empty:hidden">
      {error && <ErrorNotice error={error} />}
      {refused.length > 0 && (
        <Notice
          tone="bad"
          role="alert"
          title="Not opened"
          actions={<HideButton onClick={() => refusals.setState([], true)} />}
        >
          {[...new Set(refused)].map((reason) => (
            <p key={reason}>{reason}</p>
          ))}
        </Notice>
      )}
      {dropped > 0 && (
        <Notice
          tone="warn"
          role="alert"
          title={`${dropped} of ${plural(total, 'run')} ${dropped === 1 ? 'was' : 'were'} dropped`}
          actions={<HideButton onClick={() => round.setState({ waiting: [] })} />}
        >
          Their tab was reloaded or closed before they finished, so they have no verdict.
        </Notice>
      )}
      {withoutApp > 0 && !isRunning && (
        <Notice
          tone="warn"
          role="alert"
          title={`Run all left out ${plural(withoutApp, 'journey')} with no App`}
          actions={<HideButton onClick={() => round.setState({ withoutApp: 0 })} />}
        >
          Open each that says “Choose an App”, and choose one under Results.
        </Notice>
      )}
    </div>
  )
}
