import { Share } from 'lucide-react'
import { lazy, useState } from 'react'
import { DialogBoundary } from '#ui/boundary.tsx'
import { Button } from '#ui/button.tsx'

const ShareDialog = lazy(() => import('./share-dialog.tsx'))

export function ShareButton() {
  const [isOpen, setOpen] = useState(false)
  const close = () => setOpen(false)
  return (
    <>
      <Button
        variant="ghost"
        icon={Share}
        title="Share a link, or record this thread"
        onClick={() => setOpen(true)}
        className="px-2!"
      >
        <span className="@max-2xl:sr-only">Share</span>
      </Button>
      {isOpen && (
        <DialogBoundary onClose={close}>
          <ShareDialog onClose={close} />
        </DialogBoundary>
      )}
    </>
  )
}
