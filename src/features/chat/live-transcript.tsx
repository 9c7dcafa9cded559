import { useMemo, useState } from 'react'
import { useShown } from '#state/shown.ts'
import type { ThreadInfo } from '#state/storage/database.ts'
import { EditPromptDialog } from './edit-prompt-dialog.tsx'
import { Transcript } from './transcript.tsx'
import type { MessageActions } from './transcript-row.tsx'
import { useIsReadOnly } from './use-is-read-only.ts'

/** A transcript whose messages can be copied and asked again. The editor outlives a row that scrolls away. */
export function LiveTranscript({ info }: { info: ThreadInfo }) {
  const { isPlain } = useShown()
  const canEdit = !useIsReadOnly() && !isPlain && info.app !== undefined
  const [editing, setEditing] = useState<string>()
  const actions = useMemo(
    (): MessageActions => ({ edit: canEdit ? setEditing : undefined }),
    [canEdit],
  )
  return (
    <>
      <Transcript actions={isPlain ? undefined : actions} />
      {editing !== undefined && (
        <EditPromptDialog info={info} prompt={editing} onClose={() => setEditing(undefined)} />
      )}
    </>
  )
}
