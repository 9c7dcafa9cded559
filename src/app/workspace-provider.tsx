import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import { ownAppNames } from '#core/sandbox-info.ts'
import { backendAt, protocolQuery } from '#state/connection.ts'
import { openConversation } from '#state/conversations.ts'
import { credentials, identityOf } from '#state/credentials.ts'
import { isRunningJourneys } from '#state/journeys.ts'
import { route } from '#state/route.ts'
import { sandbox } from '#state/sandbox.ts'
import { resumeSend } from '#state/send-message.ts'
import { useThreadInfo } from '#state/threads.ts'
import { WorkspaceContext } from '#state/workspace.ts'

export function WorkspaceProvider({
  backendUrl,
  children,
}: {
  backendUrl: string
  children: ReactNode
}) {
  const info = useThreadInfo(backendUrl)
  const linkedApp = useStore(route, ({ app }) => app)
  const { data: conversation } = useQuery({
    queryKey: ['conversation', info?.id],
    queryFn: async () => {
      if (!info) throw new Error('There is no thread to open.')
      const opened = await openConversation(info)
      void resumeSend(info, opened)
      return opened
    },
    enabled: info !== undefined,
    staleTime: Infinity,
    structuralSharing: false,
  })

  // Only the thread on screen is followed, so a tab holds one stream. A new token or key starts it anew.
  const access = useStore(credentials, (vault) =>
    [identityOf(vault, backendUrl, info?.ownerId ?? '')?.token, vault[backendUrl]?.appKey].join(),
  )
  const isStarted = info?.started
  const isStreamTaken = useStore(isRunningJourneys)
  useEffect(() => {
    if (!conversation || !isStarted || !access || isStreamTaken) return
    const leave = new AbortController()
    void conversation.follow(leave.signal)
    return () => leave.abort()
  }, [conversation, isStarted, access, isStreamTaken])

  const { data: detected } = useQuery({ ...protocolQuery(backendUrl), enabled: false })
  const protocol = info?.protocol ?? detected?.protocol
  const [ownApp] = backendUrl === sandbox?.backendUrl && !info ? ownAppNames(sandbox) : []
  const chosenApp = info?.app ?? linkedApp ?? ownApp
  const workspace = useMemo(() => {
    const backend = protocol && backendAt(backendUrl, protocol)
    const app = chosenApp ?? backend?.abilities.defaultApp ?? 'default'
    return { backendUrl, backend, app, isAppChosen: chosenApp !== undefined, info, conversation }
  }, [backendUrl, protocol, chosenApp, info, conversation])
  return <WorkspaceContext value={workspace}>{children}</WorkspaceContext>
}
