import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props {
  icon: LucideIcon
  title: string
  children: ReactNode
  actions?: ReactNode
}

export function Empty({ icon: Icon, title, children, actions }: Props) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center p-8 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-xl border bg-surface text-muted">
        <Icon className="size-5" />
      </span>
      <h2 className="font-semibold text-base">{title}</h2>
      <div className="wrap-anywhere mt-1 text-muted leading-relaxed">{children}</div>
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  )
}

export function Loading({ children }: { children: string }) {
  return (
    <p className="m-auto flex items-center justify-center gap-2 p-4 text-muted">
      <LoaderCircle className="animate-spin" /> {children}
    </p>
  )
}
