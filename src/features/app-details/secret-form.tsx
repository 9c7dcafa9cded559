import { useRef, useState } from 'react'
import type { AppDescriptor } from '#core/backend/apps.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'
import { Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { ErrorNotice } from '#ui/notice.tsx'

interface Props {
  slot: AppDescriptor['secrets'][number]
  /** Absent until the backend has said. */
  isFilled: boolean | undefined
  onFill(value: string): Promise<void>
}

/** The value lives in the input alone: state would mirror it in the markup, and a mutation would cache it. */
export function SecretForm({ slot, isFilled, onFill }: Props) {
  const input = useRef<HTMLInputElement>(null)
  const [save, setSave] = useState<{ state: 'idle' | 'busy' | 'saved'; error?: unknown }>({
    state: 'idle',
  })
  // Once the backend says that it is filled, its word stands, also when it later forgets.
  if (isFilled && save.state === 'saved') setSave({ state: 'idle' })
  const isSet = isFilled || save.state === 'saved'

  async function submit(field: HTMLInputElement) {
    setSave({ state: 'busy' })
    try {
      await onFill(field.value.trim())
      field.value = ''
      setSave({ state: 'saved' })
    } catch (error) {
      setSave({ state: 'idle', error })
    }
  }

  return (
    <Form
      aria-label={`Secret ${slot.name}`}
      className="space-y-1.5"
      onSubmit={() => input.current && submit(input.current)}
    >
      <div className="flex items-end gap-2">
        <Field
          ref={input}
          label={slot.name}
          type="password"
          required
          pattern=".*\S.*"
          placeholder={isSet ? 'Type to replace it' : slot.required ? 'Required' : 'Optional'}
          className="wrap-anywhere flex-1"
        />
        <Button type="submit" busy={save.state === 'busy'}>
          Save
        </Button>
      </div>
      <p className="wrap-anywhere text-muted text-xs">
        {(isSet || isFilled === false) && (
          <Badge tone={isSet ? 'good' : slot.required ? 'warn' : 'neutral'} className="mr-1.5">
            {isSet ? 'Filled' : 'Empty'}
          </Badge>
        )}
        {slot.description}
      </p>
      {!!save.error && <ErrorNotice error={save.error} />}
    </Form>
  )
}
