import { useMutation } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { useState } from 'react'
import { useConnection } from 'wagmi'
import { isLoopback } from '#core/base/backend-url.ts'
import { shortHex } from '#core/base/format.ts'
import type { Connection } from '#state/connections/connection.ts'
import { useConnected, usePlayground } from '#state/use-playground.ts'
import { sandboxConnectorId, watchConnectorId } from '#state/wallet/connectors.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { useNow } from '#ui/use-now.ts'

function useSignIn(connection: Connection) {
  const { openDialog, wallet, threads } = usePlayground()
  const { connector } = useConnection()
  const mutation = useMutation({
    async mutationFn() {
      const place = { backendUrl: connection.url }
      const account = wallet.stateAt(place)
      if (!account) return
      const signMessage = (text: string) => wallet.signText(place, account.address, text)
      await threads.signIn(connection, { ...account, signMessage })
    },
  })
  const canSign =
    connector && connector.id !== watchConnectorId && connector.id !== sandboxConnectorId
  return {
    error: mutation.error && <ErrorNotice error={mutation.error} />,
    button: canSign ? (
      <Button busy={mutation.isPending} onClick={() => mutation.mutate()}>
        Sign in with wallet
      </Button>
    ) : (
      <Button onClick={() => openDialog('wallet')}>Choose a wallet to sign in</Button>
    ),
  }
}

/** An end that is further off than this, as on the local sandbox, is not counted down to. */
const longestCountdownMinutes = 24 * 60

/** Who the backend takes us for, and for how much longer. */
export function IdentityBadge({
  connection,
  isInHeader,
}: {
  connection: Connection
  isInHeader?: boolean
}) {
  const identity = useConnected(connection.identity)
  const now = useNow(5000)
  if (!identity) return null
  const left =
    identity.expiresAt &&
    Math.ceil((identity.expiresAt - Math.max(now, Date.now()) - 1000) / 60_000)
  const minutes = left !== undefined && left <= longestCountdownMinutes ? left : undefined
  if (isInHeader && connection.sandbox && !identity.address && minutes === undefined) return null
  const isEnding = minutes !== undefined && minutes <= 5
  return (
    <Badge
      tone={isEnding ? 'warn' : 'neutral'}
      // A phone's header has room for it only on a second line, which it earns as a warning.
      className={clsx('tabular-nums', isInHeader && !isEnding && 'max-sm:hidden')}
    >
      {identity.address ? `Signed in as ${shortHex(identity.address)}` : 'Guest'}
      {minutes !== undefined && (minutes > 0 ? ` · ${minutes} min left` : ' · expired')}
    </Badge>
  )
}

export function SignInSection({ connection }: { connection: Connection }) {
  const { button, error } = useSignIn(connection)
  const account = useConnected(connection.account)
  return (
    <section className="space-y-2 border-t pt-4">
      <h3 className="flex items-center justify-between font-medium">
        Sign-in <IdentityBadge connection={connection} />
      </h3>
      <p className="text-muted">
        A guest's threads end with its token. Sign in with a wallet, and they can be taken up again.
        Signing in costs nothing and moves no funds.
      </p>
      {error}
      <div className="flex gap-2">
        {button}
        {account && <Button onClick={connection.signOut}>Sign out</Button>}
      </div>
    </section>
  )
}

/** Shown before the first turn on a hosted backend. */
export function SignInOffer() {
  const { connection, backend, info } = useWorkspace()
  const identity = useConnected(connection.identity)
  const { button, error } = useSignIn(connection)
  const [isDeclined, setDeclined] = useState(false)
  const isHosted = !isLoopback(connection.realUrl)
  if (info || identity || isDeclined || !isHosted || !backend?.abilities.signIn) return null
  return (
    <>
      <Notice
        tone="accent"
        title="Sign in to keep your threads"
        actions={
          <>
            {button}
            <Button variant="ghost" onClick={() => setDeclined(true)}>
              Continue as guest
            </Button>
          </>
        }
      >
        A guest has about 30 minutes. After that its threads can be read but not continued, and a
        transaction that is waiting is out of reach.
      </Notice>
      {error}
    </>
  )
}
