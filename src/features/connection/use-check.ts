import { useMutation, useQuery } from '@tanstack/react-query'
import { useId, useState } from 'react'
import { resolveApp } from '#core/backend/apps.ts'
import { type Checkup, checkConnection } from '#core/backend/diagnose/check-connection.ts'
import type { Report } from '#core/backend/diagnose/report.ts'
import { sendTestMessage } from '#core/backend/diagnose/send-test-message.ts'
import { ownSecrets } from '#state/connections/own-app.ts'
import { usePlayground } from '#state/use-playground.ts'

/** Runs the check once on mount, and again when asked. */
export function useCheck(url: string, app: string | undefined) {
  const { connections, screen, queryClient } = usePlayground()
  const connection = connections.at(url)
  const [report, setReport] = useState<Report>({})
  const check = useQuery({
    // An earlier opening's result says nothing of now.
    queryKey: ['check', useId(), url, app],
    gcTime: 0,
    staleTime: Infinity,
    structuralSharing: false,
    async queryFn({ signal }) {
      setReport({})
      const plugin = connection.guideTo(app)?.plugin
      const checkup = await checkConnection({
        url,
        app,
        signal,
        fetch: connection.fetch,
        pageOrigin: location.origin,
        protocol: connection.saved()?.protocol,
        hasKey: !!connection.keyFor(
          resolveApp(app ?? '', queryClient.getQueryData(connection.appsQuery.queryKey) ?? [])
            .target,
        ),
        connect: (protocol) => ({
          ...connection.backend(protocol),
          ...(plugin && { secrets: ownSecrets(connection, plugin) }),
        }),
        signIn: (backend) => connection.signIn(backend),
        dropToken: connection.dropToken,
        lastRefusal: screen.getState().thread?.store.getState().error,
        onProgress: (progress) => signal.aborted || setReport(progress),
      })
      // The page behind the dialog may still hold a failure that has since been mended.
      if (checkup.subject) connection.refresh()
      return checkup
    },
  })
  const trial = useMutation({
    mutationFn: async ({ subject, report }: Checkup) => subject && sendTestMessage(subject, report),
  })
  const checkup = check.isFetching ? undefined : check.data

  return {
    report: trial.data?.report ?? report,
    isChecking: check.isFetching,
    isSending: trial.isPending,
    isLeftBehind: trial.data?.isLeftBehind,
    sendTest: checkup?.subject && (() => trial.mutate(checkup)),
    checkAgain() {
      trial.reset()
      void check.refetch()
    },
  }
}
