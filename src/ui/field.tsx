import { clsx } from 'clsx'
import { Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useId } from 'react'

type InputProps = ComponentProps<'input'> & { label: string }

export function Field({ label, hint, className, ...rest }: InputProps & { hint?: ReactNode }) {
  const id = useId()
  return (
    <div className={clsx('min-w-0 space-y-1', className)}>
      <label htmlFor={id} className="eyebrow block">
        {label}
      </label>
      <input
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        autoComplete="off"
        spellCheck={false}
        className="control"
        {...rest}
      />
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  )
}

type SearchProps = Omit<InputProps, 'onChange'> & { onChange(text: string): void }

export function SearchField({ label, className, onChange, ...rest }: SearchProps) {
  return (
    <div className={clsx('relative min-w-0', className)}>
      <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        className="control pl-8"
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </div>
  )
}

export function Checkbox({ children, ...rest }: ComponentProps<'input'>) {
  return (
    <label className="flex cursor-pointer items-start gap-2">
      <input type="checkbox" className="mt-px size-4 shrink-0 accent-accent-solid" {...rest} />
      <span>{children}</span>
    </label>
  )
}
