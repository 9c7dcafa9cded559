import { useConnected, usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'

/** Says, before the user signs, that the App could not be told what came of it. */
export function TokenNotice() {
  const { openDialog } = usePlayground()
  const { backend, connection } = useWorkspace()
  const { sandbox } = connection
  const hasToken = useConnected(() => !!connection.held().accountToken)
  if (!backend?.abilities.reportNeedsToken || hasToken) return null
  return (
    <Notice
      tone="warn"
      title="The App cannot be told the outcome"
      actions={
        sandbox ? (
          <Button onClick={() => connection.setAccountToken(sandbox.accountToken)}>
            Use the sandbox's token
          </Button>
        ) : (
          <Button onClick={() => openDialog('connection')}>Add a token</Button>
        )
      }
    >
      This backend takes reports only with an account token. Without one the App will go on thinking
      that this is waiting, and may ask for it again.
    </Notice>
  )
}
