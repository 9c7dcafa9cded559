import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { wantsKey } from '#core/base/errors.ts'
import { useConnected } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { ErrorNotice } from '#ui/notice.tsx'

/** Takes a private App's key in place, so that a presentation never has to show Connection. */
export function AppKeyForm() {
  const { connection } = useWorkspace()
  const { name, descriptor, target } = useSelectedApp()
  const app = descriptor ?? target
  const hasKey = useConnected(() => !!connection.keyFor(app))
  // A private App can be missing from the list, and a key can be wrong.
  const isRefused = useThread(({ error }) => wantsKey(error))
  const isCutOff = useConversation(({ link }) => link.state === 'ended' && wantsKey(link.error))
  const [typed, setTyped] = useState('')
  const saving = useMutation({
    mutationFn: async (key: string) => connection.setKey(key, app),
    onSuccess: () => setTyped(''),
  })
  if (!isRefused && !isCutOff && (hasKey || !descriptor?.isPrivate)) return null
  const { sandbox } = connection
  return (
    <Form className="space-y-2 rounded-xl border p-3" onSubmit={() => saving.mutate(typed)}>
      <div className="flex flex-wrap items-end gap-2">
        <Field
          label={`App key for ${name}`}
          type="password"
          className="flex-1 basis-40"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!typed.trim()}>
          Use this key
        </Button>
        {sandbox && (
          <Button onClick={() => saving.mutate(sandbox.appKey)}>Use the sandbox's key</Button>
        )}
      </div>
      {saving.error && <ErrorNotice error={saving.error} />}
    </Form>
  )
}
