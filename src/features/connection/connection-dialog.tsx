import { useMutation, useQuery } from '@tanstack/react-query'
import { Stethoscope } from 'lucide-react'
import { useState } from 'react'
import { useStore } from 'zustand'
import { resolveApp } from '#core/backend/apps.ts'
import { normaliseBackendUrl } from '#core/base/backend-url.ts'
import type { Connection } from '#state/connections/connection.ts'
import { useConnected, usePlayground, useTarget } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Checkbox, Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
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

/** The App on screen, unless it is known to need no key. */
function useKeyedApp(connection: Connection) {
  const { urlState, screen } = usePlayground()
  const { thread, info } = useStore(screen)
  const linked = useStore(urlState, ({ app }) => app)
  const { data: apps = [] } = useQuery({ ...connection.appsQuery, enabled: false })
  const name = info ? info.app : linked
  if (!name || thread?.connection !== connection) return undefined
  const { target, matches } = resolveApp(name, apps)
  const isOpen = matches.length > 0 && !matches.some(({ isPrivate }) => isPrivate)
  return isOpen && !thread.store.getState().error ? undefined : target
}

export default function ConnectionDialog({ onClose }: { onClose(): void }) {
  const target = useTarget()
  const current = target.kind === 'trusted' ? target.url : undefined
  const [typed, setTyped] = useState(current ?? '')
  const [edits, setEdits] = useState<Partial<ConnectionForm>>({})
  const url = urlOf(typed)
  const playground = usePlayground()
  const { connections, openDialog } = playground
  const connection = connections.at(url)
  const app = useKeyedApp(connection)
  const held = useConnected(connection.held)
  const protocol = useConnected(() => connection.saved()?.protocol)
  const form: ConnectionForm = {
    appKey: '',
    accountToken: '',
    remember: held.remember ?? false,
    protocol,
    ...edits,
  }
  const edit = (change: Partial<ConnectionForm>) => setEdits({ ...edits, ...change })
  const { data: found } = useQuery({ ...connection.protocolQuery, enabled: false })
  const detected = found && connection.backend(found.protocol)
  const { abilities } = (form.protocol ? connection.backend(form.protocol) : detected) ?? {}
  const isSet = { appKey: connection.keyFor(app ?? {}), accountToken: held.accountToken }
  const submit = useMutation({
    mutationFn: async (next: 'check' | undefined) => {
      connect(playground, typed, form, app)
      openDialog(next)
    },
  })

  const secretField = (name: 'appKey' | 'accountToken', unset: string) => ({
    type: 'password',
    value: form[name],
    placeholder: isSet[name] ? 'One is set. Type to replace it.' : unset,
    onChange: (event: { target: HTMLInputElement }) => edit({ [name]: event.target.value }),
  })

  return (
    <Dialog title="Connection" description="The backend that hosts your Apps." onClose={onClose}>
      <Form className="space-y-3" onSubmit={() => submit.mutate(undefined)}>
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
          hint={`It is for ${app ? (app.name ?? app.id) : 'any App with no key of its own'}, and goes to this backend alone.`}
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
          Keep the key and a wallet's sign-in after the last tab closes
        </Checkbox>
        <ProtocolField
          found={found}
          value={form.protocol}
          onChange={(chosen) => edit({ protocol: chosen })}
        />
        {submit.error && <ErrorNotice error={submit.error} />}
        <div className="flex flex-wrap justify-end gap-2">
          {(connection.keyFor() ?? held.accountToken) && (
            <Button variant="ghost" className="mr-auto" onClick={connection.forgetKeys}>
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
      </Form>
      {url === current && detected?.abilities.signIn && <SignInSection connection={connection} />}
    </Dialog>
  )
}
