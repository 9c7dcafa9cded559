import { useMutation } from '@tanstack/react-query'
import { Stethoscope } from 'lucide-react'
import { useState } from 'react'
import { useStore } from 'zustand'
import { normaliseBackendUrl } from '#core/backend/backend-url.ts'
import { backendAt, useBackend } from '#state/connection.ts'
import { credentials } from '#state/credentials.ts'
import { openDialog } from '#state/layout.ts'
import { setCredentials } from '#state/set-credentials.ts'
import { savedConnection, settings } from '#state/settings.ts'
import { useTarget } from '#state/target.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Checkbox, Field } from '#ui/field.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { type ConnectionForm, connect } from './connect.ts'
import { ProtocolField } from './protocol-field.tsx'
import { SavedConnections } from './saved-connections.tsx'
import { SignInSection } from './sign-in.tsx'

function urlOf(typed: string): string {
  try {
    return normaliseBackendUrl(typed)
  } catch {
    return ''
  }
}

export default function ConnectionDialog() {
  const target = useTarget()
  const current = target.kind === 'trusted' ? target.url : undefined
  const [typed, setTyped] = useState(current ?? '')
  const [edits, setEdits] = useState<Partial<ConnectionForm>>({})
  const url = urlOf(typed)
  const held = useStore(credentials, (vault) => vault[url])
  const protocol = useStore(settings, (state) => savedConnection(url, state)?.protocol)
  const form: ConnectionForm = {
    appKey: '',
    accountToken: '',
    remember: held?.remember ?? false,
    protocol,
    ...edits,
  }
  const edit = (change: Partial<ConnectionForm>) => setEdits({ ...edits, ...change })
  const detected = useBackend(url)
  const { abilities } = (form.protocol ? backendAt(url, form.protocol) : detected) ?? {}
  const submit = useMutation({
    mutationFn: async (next: 'check' | undefined) => {
      connect(typed, form)
      openDialog(next)
    },
  })

  const secretField = (name: 'appKey' | 'accountToken', unset: string) => ({
    type: 'password',
    value: form[name],
    placeholder: held?.[name] ? 'One is set. Type to replace it.' : unset,
    onChange: (event: { target: HTMLInputElement }) => edit({ [name]: event.target.value }),
  })

  return (
    <Dialog
      title="Connection"
      description="The backend that hosts your Apps."
      onClose={() => openDialog(undefined)}
    >
      <form
        className="space-y-3"
        onSubmit={(event) => {
          event.preventDefault()
          submit.mutate(undefined)
        }}
      >
        <Field
          label="Backend URL"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          placeholder="https://"
          required
        />
        <SavedConnections
          chosen={url}
          onChoose={(chosen) => {
            setTyped(chosen)
            // A key that was typed for one backend must not go to another.
            setEdits({})
          }}
        />
        <Field
          label="App key"
          {...secretField('appKey', 'Only for private Apps')}
          hint="It goes to this backend and nowhere else."
        />
        {abilities?.reportNeedsToken && (
          <Field
            label="Account token"
            {...secretField('accountToken', "From Aomi's own sign-in")}
            hint="This backend needs one before it will hear of a wallet's outcome."
          />
        )}
        <Checkbox
          checked={form.remember}
          onChange={(event) => edit({ remember: event.target.checked })}
        >
          Keep the key and the sign-in after the last tab closes
        </Checkbox>
        <ProtocolField
          url={url}
          value={form.protocol}
          onChange={(chosen) => edit({ protocol: chosen })}
        />
        {submit.error && <ErrorNotice error={submit.error} />}
        <div className="flex flex-wrap justify-end gap-2">
          {(held?.appKey ?? held?.accountToken) && (
            <Button
              variant="ghost"
              className="mr-auto"
              onClick={() => setCredentials(url, { appKey: '', accountToken: '' })}
            >
              Forget key
            </Button>
          )}
          <Button icon={Stethoscope} onClick={() => submit.mutate('check')}>
            Check connection
          </Button>
          <Button type="submit" variant="primary">
            Connect
          </Button>
        </div>
      </form>
      {url === current && detected?.abilities.signIn && <SignInSection url={url} />}
    </Dialog>
  )
}
