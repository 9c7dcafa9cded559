import { type ReactNode, useState } from 'react'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'

interface Props {
  question: string
  /** What would be lost. */
  loss: string
  /** The label of the button that goes ahead. */
  action: string
  onConfirm(): void
  /** The control that asks. */
  children(ask: () => void): ReactNode
}

/** Puts a question before something that cannot be undone. */
export function AskFirst({ question, loss, action, onConfirm, children }: Props) {
  const [isAsking, setAsking] = useState(false)
  const close = () => setAsking(false)
  function confirm() {
    close()
    onConfirm()
  }
  return (
    <>
      {children(() => setAsking(true))}
      {isAsking && (
        <Dialog title={question} description={loss} size="question" onClose={close}>
          <div className="flex justify-end gap-2">
            <Button onClick={close}>Cancel</Button>
            <Button variant="danger" onClick={confirm}>
              {action}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  )
}
