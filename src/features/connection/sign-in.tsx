import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { useConnection } from 'wagmi'
import { isLoopback } from '#core/backend/backend-url.ts'
import { shortHex } from '#core/format.ts'
import { connectTo, refreshBackend, useIdentity } from '#state/connection.ts'
import { addIdentity } from '#state/credentials.ts'
import { openDialog } from '#state/layout.ts'
import { proxy } from '#state/sandbox.ts'
import { newThreadId, saveThread, threads } from '#state/threads.ts'
import { signText } from '#state/wallet/browser-wallet.ts'
import { sandboxConnectorId } from '#state/wallet/sandbox-connector.ts'
import { walletState } from '#state/wallet/wagmi.ts'
import { watchConnectorId } from '#state/wallet/watch-connector.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { useNow } from '#ui/use-now.ts'

async function signIn(backendUrl: string) {
  const wallet = walletState({ backendUrl })
  const backend = await connectTo(backendUrl)
  if (!wallet || !backend.signInWithWallet) return
  const identity = await backend.signInWithWallet({
    ...wallet,
    signMessage: (text) => signText({ backendUrl }, wallet.address, text),
  })
  addIdentity(backendUrl, identity)
  void refreshBackend(backendUrl)

  // The account may have threads from other browsers. The sign-in stands even if they can't be listed.
  const known = new Set([...threads.getState().values()].map(({ sessionId }) => sessionId))
  for (const session of (await backend.listSessions?.(identity.token).catch(() => [])) ?? []) {
    if (known.has(session.sessionId)) continue
    const { title = 'Untitled thread' } = session
    const ownerId = identity.userId
    await saveThread({
      ...session,
      id: newThreadId(),
      backendUrl,
      protocol: backend.protocol,
      ownerId,
      title,
      started: true,
    })
  }
}

function useSignIn(url: string) {
  const { connector } = useConnection()
  const mutation = useMutation({ mutationFn: () => signIn(url) })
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

/** Who the backend takes us for, and for how much longer. */
export function IdentityBadge({ url }: { url: string }) {
  const identity = useIdentity(url)
  const now = useNow(5000)
  if (!identity) return null
  const minutes =
    identity.expiresAt &&
    Math.ceil((identity.expiresAt - Math.max(now, Date.now()) - 1000) / 60_000)
  return (
    <Badge
      tone={minutes !== undefined && minutes <= 5 ? 'warn' : 'neutral'}
      className="tabular-nums"
    >
      {identity.address ? `Signed in as ${shortHex(identity.address)}` : 'Guest'}
      {minutes !== undefined && (minutes > 0 ? ` · ${minutes} min left` : ' · expired')}
    </Badge>
  )
}

export function SignInSection({ url }: { url: string }) {
  const { button, error } = useSignIn(url)
  return (
    <section className="space-y-2 border-t pt-4">
      <h3 className="flex items-center justify-between font-medium">
        Sign-in <IdentityBadge url={url} />
      </h3>
      <p className="text-muted">
        A guest's threads end with its token. Sign in with a wallet, and they can be taken up again.
        Signing in costs nothing and moves no funds.
      </p>
      {error}
      {button}
    </section>
  )
}

/** Shown before the first turn on a hosted backend. */
export function SignInOffer() {
  const { backendUrl, backend, info } = useWorkspace()
  const identity = useIdentity(backendUrl)
  const { button, error } = useSignIn(backendUrl)
  const [isDeclined, setDeclined] = useState(false)
  const isHosted = !isLoopback(backendUrl === proxy?.url ? proxy.target : backendUrl)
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
