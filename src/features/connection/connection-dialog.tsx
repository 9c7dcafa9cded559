import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { useStore } from 'zustand'
import { useTarget } from '#state/connection.ts'
import { credentials } from '#state/credentials.ts'
import { openDialog } from '#state/layout.ts'
import { sandbox } from '#state/sandbox.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Field } from '#ui/field.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { connect, setAppKey } from './connect.ts'
import { SignInSection } from './sign-in.tsx'

export default function ConnectionDialog() {
  const target = useTarget()
  const current = target.kind === 'trusted' ? target.url : undefined
  const [url, setUrl] = useState(current ?? '')
  const [key, setKey] = useState('')
  const hasKey = useStore(credentials, (vault) => vault[url]?.appKey !== undefined)
  const close = () => openDialog(undefined)
  const submit = useMutation({ mutationFn: async () => connect(url, key), onSuccess: close })

  return (
    <Dialog title="Connection" description="The backend that hosts your Apps." onClose={close}>
      <form
        className="space-y-3"
        onSubmit={(event) => {
          event.preventDefault()
          submit.mutate()
        }}
      >
        <Field
          label="Backend URL"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
          placeholder="https://"
          required
        />
        <Field
          label="App key"
          type="password"
          value={key}
          onChange={(event) => setKey(event.target.value)}
          placeholder={hasKey ? 'A key is set. Type to replace it.' : 'Only for private Apps'}
          hint="It goes to this backend and nowhere else."
        />
        {submit.error && <ErrorNotice error={submit.error} />}
        <div className="flex flex-wrap justify-end gap-2">
          {hasKey && (
            <Button variant="ghost" onClick={() => setAppKey(url, undefined)}>
              Forget key
            </Button>
          )}
          {sandbox && url !== sandbox.backendUrl && (
            <Button onClick={() => setUrl(sandbox?.backendUrl ?? '')}>Use the sandbox</Button>
          )}
          <Button type="submit" variant="primary">
            Connect
          </Button>
        </div>
      </form>
      {current && <SignInSection url={current} />}
    </Dialog>
  )
}
