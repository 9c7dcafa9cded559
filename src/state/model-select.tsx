import { useQuery } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { useSelectedApp } from './use-selected-app.ts'
import { useWorkspace } from './workspace.ts'

interface Props {
  label: string
  /** Absent for the backend's default. */
  value: string | undefined
  onChange(model: string | undefined): void
  className: string
}

/** The models that the App on screen can run on. */
export function ModelSelect({ label, value, onChange, className }: Props) {
  const { guide } = useSelectedApp()
  const { data: listed = [] } = useQuery(useWorkspace().connection.modelsQuery)
  const models = guide?.models ?? listed
  return (
    <select
      aria-label={label}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
      className={clsx('control', className)}
    >
      <option value="">Default model</option>
      {[...new Set(value ? [...models, value] : models)].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  )
}
