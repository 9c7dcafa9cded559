import { clsx } from 'clsx'
import { Pencil } from 'lucide-react'
import { memo } from 'react'
import { useConversation } from '#state/workspace.ts'
import { IconButton } from '#ui/button.tsx'
import { CopyButton } from '#ui/copy-button.tsx'
import { Markdown } from '#ui/markdown/markdown.tsx'
import { Notice } from '#ui/notice.tsx'
import { FailedTurn } from './failed-turn.tsx'
import type { Row } from './rows.ts'
import { WorkRow } from './work-row.tsx'

/** It has to keep its identity, or a streamed update would render every row. */
export interface MessageActions {
  edit: ((prompt: string) => void) | undefined
}

type Offered = { actions?: MessageActions | undefined }

/** With a mouse they show on hover or focus. A touch screen has neither, so there they stay. */
const quiet =
  'flex shrink-0 pointer-fine:opacity-0 focus-within:opacity-100 group-hover:opacity-100'

function UserBubble({ text, actions }: { text: string } & Offered) {
  return (
    <div className="group flex items-end justify-end gap-1.5 pt-5 pb-3">
      {actions && (
        <div className={clsx(quiet, 'mb-1.5 gap-1')}>
          <CopyButton label="Copy prompt" text={text} />
          {actions.edit && (
            <IconButton
              label="Edit prompt"
              icon={Pencil}
              onClick={() => actions.edit?.(text)}
              className="size-6! [&>svg]:size-3.5"
            />
          )}
        </div>
      )}
      <p className="wrap-anywhere max-w-[85%] whitespace-pre-wrap rounded-2xl rounded-br-md bg-raised px-3.5 py-2 text-base">
        {text}
      </p>
    </div>
  )
}

function AgentText({
  messageKey,
  stored,
  actions,
}: { messageKey: string; stored: string } & Offered) {
  const live = useConversation(({ liveTexts }) => liveTexts.get(messageKey)?.text)
  return (
    <div className="group flex items-end gap-1.5 py-2">
      <div className="min-w-0 flex-1">
        <Markdown text={live ?? stored} />
      </div>
      {/* Its place is kept while the text streams, so that no line wraps anew at the end. */}
      {actions && (
        <div className={clsx(quiet, 'w-6')}>
          {stored && live === undefined && <CopyButton label="Copy reply" text={stored} />}
        </div>
      )}
    </div>
  )
}

export const TranscriptRow = memo(function TranscriptRow({ row, actions }: { row: Row } & Offered) {
  if (row.kind === 'echo') return <UserBubble text={row.text} />
  if (row.kind === 'live-text')
    return <AgentText messageKey={row.key} stored="" actions={actions} />
  if (row.kind === 'failure') return <FailedTurn turn={row.turn} />
  if (row.kind === 'marker') {
    return (
      <p className="flex items-center gap-3 py-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
        {row.text}
      </p>
    )
  }
  const { entry } = row.node
  if (entry.type !== 'message') return <WorkRow node={row.node} turnId={row.turnId} />
  if (entry.sender === 'user') return <UserBubble text={entry.text} actions={actions} />
  if (entry.sender === 'agent')
    return <AgentText messageKey={entry.key} stored={entry.text} actions={actions} />
  return (
    <div className="py-2">
      <Notice tone={entry.sender === 'error' ? 'bad' : 'neutral'}>{entry.text}</Notice>
    </div>
  )
})
