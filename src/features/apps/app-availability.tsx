import { lazy, Suspense } from 'react'
import { isAutoApp } from '#core/backend/apps.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'

const BuildNotice = lazy(() => import('./build-notice.tsx'))

/** Says so when the App that was asked for may not answer. Another is never used in its place. */
function ListingNotice() {
  const { openDialog } = usePlayground()
  const { info, backend } = useWorkspace()
  const { name, apps, matches, descriptor, target } = useSelectedApp()
  const hasLink = useConversation(({ link }) => link.state !== 'idle')
  const hasSendError = useThread(({ error }) => !!error)
  const failure =
    apps.error ?? (apps.errorUpdateCount > 0 && apps.isPending ? apps.failureReason : null)

  // A failed send says the same thing, right below.
  if (failure && !hasLink && !hasSendError) {
    return (
      <ErrorNotice
        error={failure}
        actions={
          <>
            <Button onClick={() => openDialog('check')}>Check connection</Button>
            <Button variant="ghost" onClick={() => apps.refetch()}>
              Try again
            </Button>
          </>
        }
      />
    )
  }
  if (descriptor?.status === 'inactive') {
    return (
      <Notice tone="warn" title={`${name} is inactive`}>
        It will refuse messages until a release of it is activated.
      </Notice>
    )
  }
  if (descriptor?.status === 'loading') {
    return (
      <Notice tone="warn" title={`${name} is still loading`}>
        A first message may be slow, or be refused until it is ready.
      </Notice>
    )
  }
  if (backend?.abilities.auto && isAutoApp(target)) return null
  if (info?.started || !apps.isSuccess || descriptor || !backend?.abilities.listsApps) return null
  return matches.length > 1 ? (
    <Notice tone="warn" title={`Several Apps are named ${name}`}>
      Pick one from the list, or the backend will choose.
    </Notice>
  ) : (
    <Notice tone="warn" title={`${name} is not in this backend's list`}>
      A private or newly deployed App can be missing from it. Your message goes to {name} and no
      other App, and the backend will say if it does not exist.
    </Notice>
  )
}

export function AppAvailability() {
  const plugin = useSelectedApp().guide?.plugin
  return (
    <>
      <ListingNotice />
      <Suspense>{plugin && <BuildNotice plugin={plugin} />}</Suspense>
    </>
  )
}
