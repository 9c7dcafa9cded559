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
import { formatDuration } from '#core/base/format.ts'
import { verdictWords } from '#core/journeys/reports/wording.ts'
import type { SavedRun } from '#state/storage/database.ts'

const looks = {
  passed: { Icon: CircleCheck, colour: 'text-good', tone: 'good' },
  failed: { Icon: CircleX, colour: 'text-bad', tone: 'bad' },
  warning: { Icon: TriangleAlert, colour: 'text-warn', tone: 'warn' },
  'not-evaluated': {
    Icon: CircleQuestionMark,
    colour: 'text-muted',
    tone: 'neutral',
  },
  pending: { Icon: CircleDashed, colour: 'text-muted', tone: 'neutral' },
  running: { Icon: LoaderCircle, colour: 'text-accent', tone: 'accent' },
  unjudged: { Icon: CircleQuestionMark, colour: 'text-warn', tone: 'warn' },
  error: { Icon: Unplug, colour: 'text-warn', tone: 'warn' },
  stopped: { Icon: CircleStop, colour: 'text-muted', tone: 'neutral' },
} as const

export type Status = keyof typeof looks

export const lookOf = (status: Status) => ({ ...looks[status], word: verdictWords[status] })

export function statusOf({ run, wasStopped }: SavedRun): Status {
  return wasStopped ? 'stopped' : run.verdict
}

export function StatusIcon({ status, className }: { status: Status; className?: string }) {
  const { Icon, colour, word } = lookOf(status)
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
