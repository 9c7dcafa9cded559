import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useMemo } from 'react'
import { useStore } from 'zustand'
import { ShownContext } from '#state/shown.ts'
import type { OpenThread } from '#state/threads/composer.ts'
import { usePlayground } from '#state/use-playground.ts'
import { WorkspaceContext } from '#state/workspace.ts'
import { usePresenting } from './present-button.tsx'

export function WorkspaceProvider({
  thread,
  children,
}: {
  thread: OpenThread
  children: ReactNode
}) {
  const { screen, urlState } = usePlayground()
  const { connection } = thread
  const info = useStore(screen, (state) => state.info)
  const linkedApp = useStore(urlState, ({ app }) => app)
  const conversation = useStore(thread.store, (state) => state.conversation)
  // Listing the Apps drives detection, and retries it.
  const { data: detected } = useQuery({ ...connection.protocolQuery, enabled: false })
  const protocol = info?.protocol ?? detected?.protocol
  const backend = useMemo(() => protocol && connection.backend(protocol), [connection, protocol])
  const app = info
    ? (info.app ?? 'Unknown App')
    : (linkedApp ?? connection.ownApp ?? backend?.abilities.defaultApp ?? 'default')
  const workspace = useMemo(
    () => ({ backendUrl: connection.url, connection, backend, app, thread, info, conversation }),
    [connection, backend, app, thread, info, conversation],
  )
  const isPlain = usePresenting()
  const shown = useMemo(() => ({ conversation, isPlain }), [conversation, isPlain])
  return (
    <WorkspaceContext value={workspace}>
      <ShownContext value={shown}>{children}</ShownContext>
    </WorkspaceContext>
  )
}
