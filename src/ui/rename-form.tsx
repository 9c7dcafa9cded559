import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from './button.tsx'
import { Field } from './field.tsx'
import { Form } from './form.tsx'

interface Props {
  label: string
  initial: string
  canDelete?: boolean
  onRename(name: string): void
  /** What asks to confirm, once Delete is pressed. */
  children: ReactNode
}

export function RenameForm({ label, initial, canDelete = true, onRename, children }: Props) {
  const [isConfirming, setConfirming] = useState(false)
  const [name, setName] = useState(initial)
  return (
    <>
      <Form className="space-y-4" onSubmit={() => onRename(name.trim())}>
        <Field
          label={label}
          value={name}
          maxLength={200}
          onChange={(event) => setName(event.target.value)}
        />
        <div className="flex justify-between gap-2">
          <Button
            icon={Trash2}
            disabled={isConfirming || !canDelete}
            onClick={() => setConfirming(true)}
          >
            Delete
          </Button>
          <Button type="submit" variant="primary" disabled={!name.trim()}>
            Rename
          </Button>
        </div>
      </Form>
      {isConfirming && children}
    </>
  )
}
