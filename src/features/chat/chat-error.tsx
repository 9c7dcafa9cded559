import type { ReactNode } from 'react'
import { toPlaygroundError, wantsKey } from '#core/base/errors.ts'
import { useShown } from '#state/shown.ts'
import { ErrorNotice, Notice } from '#ui/notice.tsx'

/** A key's usual hint points to Connection. A presentation has none, and takes the key in place. */
export function ChatError({ error, actions }: { error: unknown; actions?: ReactNode }) {
  const { isPlain } = useShown()
  if (!isPlain || !wantsKey(error)) return <ErrorNotice error={error} actions={actions} />
  return (
    <Notice tone="bad" role="alert" title={toPlaygroundError(error).message}>
      Enter a key that was issued for this App, in the box above.
    </Notice>
  )
}
