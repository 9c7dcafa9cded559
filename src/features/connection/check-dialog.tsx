import { openDialog } from '#state/layout.ts'
import { Dialog } from '#ui/dialog.tsx'

export default function CheckDialog() {
  return (
    <Dialog title="Check connection" description="" onClose={() => openDialog(undefined)}>
      {null}
    </Dialog>
  )
}
