import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { Button } from './button.tsx'
import { Field } from './field.tsx'

interface Props {
  label: string
  initial: string
  canDelete: boolean
  onRename(name: string): void
  onDelete(): void
}

export function RenameForm({ label, initial, canDelete, onRename, onDelete }: Props) {
  const [name, setName] = useState(initial)
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault()
        onRename(name.trim())
      }}
    >
      <Field
        label={label}
        value={name}
        maxLength={200}
        onChange={(event) => setName(event.target.value)}
      />
      <div className="flex justify-between gap-2">
        <Button icon={Trash2} disabled={!canDelete} onClick={onDelete}>
          Delete
        </Button>
        <Button type="submit" variant="primary" disabled={!name.trim()}>
          Rename
        </Button>
      </div>
    </form>
  )
}
