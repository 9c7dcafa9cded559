import { useMutation, useQuery } from '@tanstack/react-query'
import { useId, useState } from 'react'
import { type Checkup, checkConnection } from '#core/backend/diagnose/check-connection.ts'
import type { Report } from '#core/backend/diagnose/report.ts'
import { sendTestMessage } from '#core/backend/diagnose/send-test-message.ts'
import { backendAt, ensureIdentity, refreshBackend } from '#state/connection.ts'
import { credentials, dropToken } from '#state/credentials.ts'
import { newThreadDraft } from '#state/drafts.ts'
import { ownSecrets } from '#state/own-app.ts'
import { route } from '#state/route.ts'
import { guideTo } from '#state/sandbox.ts'
import { sends } from '#state/send-message.ts'
import { savedConnection } from '#state/settings.ts'
import { backendFetch } from '#state/wire.ts'

function lastRefusal() {
  const send = sends.getState()[route.getState().thread ?? newThreadDraft]
  return send === 'sending' ? undefined : send
}

/** Runs the check once on mount, and again when asked. */
export function useCheck(url: string, app: string | undefined) {
  const [report, setReport] = useState<Report>({})
  const check = useQuery({
    // An earlier opening's result says nothing of now.
    queryKey: ['check', useId(), url, app],
    gcTime: 0,
    staleTime: Infinity,
    structuralSharing: false,
    async queryFn({ signal }) {
      setReport({})
      const plugin = guideTo(url, app)?.plugin
      const checkup = await checkConnection({
        url,
        app,
        signal,
        fetch: backendFetch,
        pageOrigin: location.origin,
        protocol: savedConnection(url)?.protocol,
        hasKey: credentials.getState()[url]?.appKey !== undefined,
        connect: (protocol) => ({
          ...backendAt(url, protocol),
          ...(plugin && { secrets: ownSecrets(plugin) }),
        }),
        signIn: ensureIdentity,
        dropToken: (token) => dropToken(url, token),
        lastRefusal: lastRefusal(),
        onProgress: (progress) => signal.aborted || setReport(progress),
      })
      // The page behind the dialog may still hold a failure that has since been mended.
      if (checkup.subject) void refreshBackend(url)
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
