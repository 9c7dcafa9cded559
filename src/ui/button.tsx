import { clsx } from 'clsx'
import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'

const variants = {
  primary:
    'bg-accent-solid text-on-accent enabled:hover:brightness-110 disabled:bg-raised disabled:text-muted',
  danger: 'bg-bad text-surface enabled:hover:brightness-110 disabled:bg-raised disabled:text-muted',
  secondary: 'border bg-surface enabled:hover:bg-raised disabled:text-muted',
  ghost: 'text-muted enabled:hover:bg-raised enabled:hover:text-ink disabled:opacity-60',
}

interface Props extends ComponentProps<'button'> {
  variant?: keyof typeof variants
  icon?: LucideIcon | undefined
  busy?: boolean | undefined
}

export function Button({ variant = 'secondary', icon, busy, className, children, ...rest }: Props) {
  const Icon = busy ? LoaderCircle : icon
  return (
    <button
      type="button"
      {...rest}
      // A disabled button loses the keyboard's focus, so one that is only busy ignores clicks instead.
      {...(busy && {
        disabled: false,
        'aria-disabled': true,
        onClick: (event) => event.preventDefault(),
      })}
      className={clsx(
        'inline-flex h-8 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-lg font-medium',
        children ? 'px-3' : 'w-8',
        variants[variant],
        className,
      )}
    >
      {Icon && <Icon className={clsx(busy && 'animate-spin')} />}
      {children}
    </button>
  )
}

export function IconButton({ label, ...rest }: Props & { label: string; icon: LucideIcon }) {
  return <Button variant="ghost" aria-label={label} title={label} {...rest} />
}
