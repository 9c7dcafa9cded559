import { useConnected, usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'

export function PrivateAppOffer() {
  const { openDialog } = usePlayground()
  const { connection } = useWorkspace()
  const { sandbox } = connection
  const { descriptor } = useSelectedApp()
  const hasKey = useConnected(() => !!descriptor && !!connection.keyFor(descriptor))
  if (!descriptor?.isPrivate || hasKey) return null
  return (
    <Notice
      title={`${descriptor.name} is private, so it needs an App key`}
      actions={
        sandbox ? (
          <Button onClick={() => connection.setKey(sandbox.appKey, descriptor)}>
            Use the sandbox's key
          </Button>
        ) : (
          <Button onClick={() => openDialog('connection')}>Add the key</Button>
        )
      }
    />
  )
}
