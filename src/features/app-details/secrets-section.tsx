import { useQuery } from '@tanstack/react-query'
import type { AppDescriptor } from '#core/backend/apps.ts'
import type { Secrets } from '#core/backend/backend.ts'
import { hasCode } from '#core/base/errors.ts'
import type { AppTarget } from '#core/thread/session.ts'
import { useConnected, usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { SecretForm } from './secret-form.tsx'
import { Section } from './section.tsx'

interface Props {
  secrets: Secrets | undefined
  app: AppTarget
  slots: AppDescriptor['secrets']
}

function SlotNames({ slots }: Pick<Props, 'slots'>) {
  return slots.map(({ name, description, required }) => (
    <p key={name} className="wrap-anywhere">
      <code className="text-xs">{name}</code>
      <span className="block text-muted">
        {required ? 'Required.' : 'Optional.'} {description}
      </span>
    </p>
  ))
}

function Slots({ app, slots, secrets }: Props & { secrets: Secrets }) {
  const { openDialog } = usePlayground()
  const { connection } = useWorkspace()
  const account = useConnected(connection.account)
  const isOpen = !secrets.needsWalletSignIn || !!account
  function forgetIfRefused(error: unknown): never {
    if (account && hasCode(error, 'signed-out')) connection.dropToken(account.token)
    throw error
  }
  const filled = useQuery({
    queryKey: ['backend', connection.url, 'secrets', app, account?.userId],
    queryFn: () => secrets.filled(app, account?.token).catch(forgetIfRefused),
    enabled: isOpen,
  })

  if (!isOpen) {
    return (
      <>
        <SlotNames slots={slots} />
        <Notice actions={<Button onClick={() => openDialog('connection')}>Open Connection</Button>}>
          Sign in with a wallet to fill these. A guest cannot hold secrets.
        </Notice>
      </>
    )
  }
  return (
    <>
      {filled.error && <ErrorNotice error={filled.error} onRetry={filled.refetch} />}
      {slots.map((slot) => (
        <SecretForm
          key={slot.name}
          slot={slot}
          isFilled={filled.data?.includes(slot.name)}
          onFill={async (value) => {
            await secrets.fill(app, { [slot.name]: value }, account?.token).catch(forgetIfRefused)
            await filled.refetch()
          }}
        />
      ))}
      <p className="text-muted text-xs">
        A value goes to this backend only. It is not saved here, or shown again.
      </p>
    </>
  )
}

export function SecretsSection(props: Props) {
  const { secrets, slots } = props
  return (
    <Section title="Secrets">
      {!secrets ? (
        <>
          <SlotNames slots={slots} />
          <p className="text-muted">The playground cannot fill secret slots on this protocol.</p>
        </>
      ) : slots.length === 0 ? (
        <p className="text-muted">The backend names no secret slots for this App.</p>
      ) : (
        <Slots {...props} secrets={secrets} />
      )}
    </Section>
  )
}
