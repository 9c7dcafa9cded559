import { useStore } from 'zustand'
import { credentials } from '#state/credentials.ts'
import { openDialog } from '#state/layout.ts'
import { sandbox } from '#state/sandbox.ts'
import { setCredentials } from '#state/set-credentials.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'

/** Says, before the user signs, that the App could not be told what came of it. */
export function TokenNotice() {
  const { backend, backendUrl } = useWorkspace()
  const hasToken = useStore(credentials, (vault) => vault[backendUrl]?.accountToken !== undefined)
  if (!backend?.abilities.reportNeedsToken || hasToken) return null
  return (
    <Notice
      tone="warn"
      title="The App cannot be told the outcome"
      actions={
        backendUrl === sandbox?.backendUrl ? (
          <Button
            onClick={() => setCredentials(backendUrl, { accountToken: sandbox?.accountToken })}
          >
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
