import { CirclePlay } from 'lucide-react'
import type { Recording } from '#core/thread/recording/recording.ts'
import { Badge } from '#ui/badge.tsx'

/** Says that what is on screen is a recording, and of what. */
export function RecordingHeading({ recording }: { recording: Recording | undefined }) {
  return (
    <>
      <Badge tone="warn" className="text-sm!">
        <CirclePlay /> Recording
      </Badge>
      <h1 className="truncate font-semibold text-base">{recording?.title ?? 'Aomi Playground'}</h1>
      {recording && (
        <span className="truncate text-muted max-md:hidden">
          {recording.app} ·{' '}
          {new Date(recording.recordedAt).toLocaleDateString(undefined, { dateStyle: 'medium' })}
        </span>
      )}
    </>
  )
}
