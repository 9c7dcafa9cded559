import { clsx } from 'clsx'
import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { toPlaygroundError } from '#core/base/errors.ts'
import { type Tone, tones } from './badge.tsx'
import { Button } from './button.tsx'
import { CopyButton } from './copy-button.tsx'

const icons = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
}

interface Props {
  tone?: Tone
  title?: ReactNode
  children?: ReactNode
  actions?: ReactNode
  role?: 'alert'
}

export function Notice({ tone = 'neutral', title, children, actions, role }: Props) {
  const Icon = icons[tone]
  return (
    <div role={role} className={clsx('flex gap-2 rounded-lg px-3 py-2.5', tones[tone])}>
      <Icon className="mt-px" />
      <div className="wrap-anywhere min-w-0 flex-1 space-y-1">
        {title && <p className="font-medium">{title}</p>}
        {children && <div className="text-ink">{children}</div>}
        {actions && <div className="flex flex-wrap gap-2 pt-1 text-ink">{actions}</div>}
      </div>
    </div>
  )
}

type ErrorProps = { error: unknown; actions?: ReactNode; onRetry?(): unknown }

/** What failed, what to do next, and the details for a bug report. */
export function ErrorNotice({ error, actions, onRetry }: ErrorProps) {
  const { message, hint, detail } = toPlaygroundError(error)
  const retry = onRetry && <Button onClick={() => onRetry()}>Try again</Button>
  return (
    <Notice tone="bad" role="alert" title={message} actions={actions ?? retry}>
      {hint}
      {detail && (
        <details className="mt-1 text-xs">
          <summary className="text-muted">Details</summary>
          <div className="flex items-center gap-1">
            <code className="min-w-0 flex-1 whitespace-pre-wrap">{detail}</code>
            <CopyButton label="Copy details" text={`${message}\n${detail}`} />
          </div>
        </details>
      )}
    </Notice>
  )
}

export function HideButton({ onClick }: { onClick(): void }) {
  return (
    <Button icon={X} onClick={onClick}>
      Hide
    </Button>
  )
}

/** The mark beside a finding on a file, by its level. */
export const levelIcons = {
  error: <CircleAlert role="img" aria-label="Error" className="mt-0.5 size-3.5 text-bad" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 size-3.5 text-warn" />,
  note: <Info role="img" aria-label="Note" className="mt-0.5 size-3.5 text-muted" />,
}
