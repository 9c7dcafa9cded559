import { clsx } from 'clsx'
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { toPlaygroundError } from '#core/base/errors.ts'
import { type Tone, tones } from './badge.tsx'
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

/** What failed, what to do next, and the details for a bug report. */
export function ErrorNotice({ error, actions }: { error: unknown; actions?: ReactNode }) {
  const { message, hint, detail } = toPlaygroundError(error)
  return (
    <Notice tone="bad" role="alert" title={message} actions={actions}>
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
