import { clsx } from 'clsx'
import {
  CircleCheck,
  CircleDashed,
  CircleQuestionMark,
  CircleStop,
  CircleX,
  LoaderCircle,
  TriangleAlert,
  Unplug,
} from 'lucide-react'
import { formatDuration } from '#core/format.ts'
import type { SavedRun } from '#state/storage/database.ts'

export const looks = {
  passed: { Icon: CircleCheck, colour: 'text-good', tone: 'good', word: 'Passed' },
  failed: { Icon: CircleX, colour: 'text-bad', tone: 'bad', word: 'Failed' },
  warning: { Icon: TriangleAlert, colour: 'text-warn', tone: 'warn', word: 'Warning' },
  'not-evaluated': {
    Icon: CircleQuestionMark,
    colour: 'text-muted',
    tone: 'neutral',
    word: 'Not evaluated',
  },
  pending: { Icon: CircleDashed, colour: 'text-muted', tone: 'neutral', word: 'Waiting' },
  running: { Icon: LoaderCircle, colour: 'text-accent', tone: 'accent', word: 'Running' },
  unjudged: { Icon: CircleQuestionMark, colour: 'text-warn', tone: 'warn', word: 'Not judged' },
  error: { Icon: Unplug, colour: 'text-warn', tone: 'warn', word: 'Could not run' },
  stopped: { Icon: CircleStop, colour: 'text-muted', tone: 'neutral', word: 'Stopped' },
} as const

export type Status = keyof typeof looks

export function statusOf({ run, wasStopped }: SavedRun): Status {
  return wasStopped ? 'stopped' : run.verdict
}

export function StatusIcon({ status, className }: { status: Status; className?: string }) {
  const { Icon, colour, word } = looks[status]
  return (
    <Icon
      role="img"
      aria-label={word}
      className={clsx(colour, status === 'running' && 'animate-spin', className)}
    />
  )
}

/** Short runs differ by tenths of a second. */
export function formatRunTime(ms: number): string {
  return ms < 10_000 ? `${(ms / 1000).toFixed(1)} s` : formatDuration(ms)
}
