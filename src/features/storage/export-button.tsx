import { useIsMutating, useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { download } from '#ui/download.ts'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { maxFileMegabytes } from './data-file.ts'
import { exportData } from './export-data.ts'
import { inWorker } from './in-worker.ts'

const mutationKey = ['export']

export const useIsExporting = () => useIsMutating({ mutationKey }) > 0

export function ExportButton({ label }: { label: string }) {
  const playground = usePlayground()
  const saving = useMutation({
    mutationKey,
    async mutationFn() {
      const file = await exportData(playground, inWorker)
      download(`aomi-playground-${new Date().toISOString().slice(0, 10)}.json`, file)
      return { isTooLarge: file.size > maxFileMegabytes * 1e6 }
    },
  })
  return (
    <div className="space-y-2">
      <Button icon={Download} busy={saving.isPending} onClick={() => saving.mutate()}>
        {label}
      </Button>
      {saving.error && <ErrorNotice error={saving.error} />}
      {saving.data?.isTooLarge && (
        <Notice tone="warn" role="alert" title="This file is too large to import.">
          The limit is {maxFileMegabytes} MB. Delete some threads and export again.
        </Notice>
      )}
    </div>
  )
}
