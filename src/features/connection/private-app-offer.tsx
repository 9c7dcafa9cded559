import { useStore } from 'zustand'
import { credentials } from '#state/credentials.ts'
import { openDialog } from '#state/layout.ts'
import { sandbox } from '#state/sandbox.ts'
import { setCredentials } from '#state/set-credentials.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'

export function PrivateAppOffer() {
  const { backendUrl } = useWorkspace()
  const { descriptor } = useSelectedApp()
  const hasKey = useStore(credentials, (vault) => vault[backendUrl]?.appKey !== undefined)
  if (!descriptor?.isPrivate || hasKey) return null
  return (
    <Notice
      title={`${descriptor.name} is private, so it needs an App key`}
      actions={
        backendUrl === sandbox?.backendUrl ? (
          <Button onClick={() => setCredentials(backendUrl, { appKey: sandbox?.appKey })}>
            Use the sandbox's key
          </Button>
        ) : (
          <Button onClick={() => openDialog('connection')}>Add the key</Button>
        )
      }
    />
  )
}
