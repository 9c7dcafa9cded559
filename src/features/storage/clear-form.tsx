import { useMutation, useQuery } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { ExportButton, useIsExporting } from './export-button.tsx'
import { countOpenSends } from './open-sends.ts'

function Confirmation({ onCancel }: { onCancel(): void }) {
  const { storage } = usePlayground()
  const open = useQuery({
    queryKey: ['open-sends'],
    queryFn: () => countOpenSends(storage),
    refetchInterval: 1000,
    retry: false,
    gcTime: 0,
  })
  const clearing = useMutation({ mutationFn: storage.clear })
  // Clearing reloads the page, which would end an export before its file is saved.
  const isExporting = useIsExporting()
  return (
    <>
      <Notice tone="warn" title="Clear everything, in every tab?">
        This cannot be undone. Keys, sign-ins and the Sandbox wallet go too, and no export brings
        those back.
      </Notice>
      {open.data !== 0 && !open.isPending && (
        <Notice
          tone="bad"
          role="alert"
          title={open.error ? 'The commit journal could not be read.' : 'A send is unresolved.'}
        >
          The journal is what stops you paying twice. Check your wallet's activity before you clear
          it.
        </Notice>
      )}
      {clearing.error && <ErrorNotice error={clearing.error} />}
      <div className="flex flex-wrap gap-2">
        <ExportButton label="Export first" />
        <Button
          variant="danger"
          busy={isExporting || open.isPending || clearing.isPending || clearing.isSuccess}
          onClick={() => clearing.mutate()}
        >
          Clear for good
        </Button>
        <Button autoFocus onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </>
  )
}

export function ClearForm() {
  const [isConfirming, setConfirming] = useState(false)
  if (isConfirming) return <Confirmation onCancel={() => setConfirming(false)} />
  return (
    <Button icon={Trash2} onClick={() => setConfirming(true)}>
      Clear everything
    </Button>
  )
}
