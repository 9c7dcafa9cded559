import { RotateCw, Send } from 'lucide-react'
import { useStore } from 'zustand'
import { blockedByBrowser } from '#core/backend/diagnose/address-rules.ts'
import { usePlayground, useTarget } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Notice } from '#ui/notice.tsx'
import { CheckSteps } from './check-steps.tsx'
import { CheckVerdict } from './check-verdict.tsx'
import { useCheck } from './use-check.ts'

function Check({ url, app }: { url: string; app: string | undefined }) {
  const { openDialog } = usePlayground()
  const { report, isChecking, isSending, isLeftBehind, sendTest, checkAgain } = useCheck(url, app)
  return (
    <>
      <CheckSteps report={report} />
      {!isChecking && !isSending && <CheckVerdict url={url} report={report} />}
      {isLeftBehind && (
        <Notice tone="warn" title="The test session may still be on the backend">
          It could not be both stopped and deleted. Nothing in it will be signed.
        </Notice>
      )}
      {sendTest && (
        <div className="flex flex-wrap items-center justify-end gap-x-3 gap-y-2">
          <p className="flex-1 basis-56 text-muted text-xs">
            A test message runs the model and may cost credit. It goes to a session of its own,
            which is then stopped and deleted.
          </p>
          <Button icon={Send} busy={isSending} onClick={sendTest}>
            Send a test message
          </Button>
        </div>
      )}
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={() => openDialog('connection')}>Edit connection</Button>
        <Button
          variant="primary"
          icon={RotateCw}
          busy={isChecking}
          disabled={isSending}
          onClick={checkAgain}
        >
          Check again
        </Button>
      </div>
    </>
  )
}

export default function CheckDialog({ onClose }: { onClose(): void }) {
  const { urlState, openDialog, connections } = usePlayground()
  const target = useTarget()
  const app = useStore(urlState, (current) => current.app)
  // Nothing is sent to a backend that the user has not agreed to, nor to one that is blocked.
  const canCheck =
    target.kind === 'trusted' ||
    (target.kind === 'untrusted' && blockedByBrowser(target.url, location.origin))
  return (
    <Dialog
      title="Check connection"
      description={
        canCheck
          ? `${app ?? 'The default App'} on ${connections.at(target.url).name}`
          : 'Connect to a backend first.'
      }
      onClose={onClose}
    >
      {canCheck ? (
        <Check key={`${target.url} ${app}`} url={target.url} app={app} />
      ) : (
        <Button onClick={() => openDialog('connection')}>Choose a backend</Button>
      )}
    </Dialog>
  )
}
