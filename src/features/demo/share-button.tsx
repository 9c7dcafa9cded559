import { Share } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { Button } from '#ui/button.tsx'

const ShareDialog = lazy(() => import('./share-dialog.tsx'))

export function ShareButton() {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button
        variant="ghost"
        icon={Share}
        title="Share a link, or record this thread"
        onClick={() => setOpen(true)}
        className="px-2!"
      >
        <span className="max-xl:sr-only">Share</span>
      </Button>
      <Suspense>{isOpen && <ShareDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  )
}
