import { memo } from 'react'
import type { Message } from '#core/thread/events.ts'
import { useConversation } from '#state/workspace.ts'
import { Notice } from '#ui/notice.tsx'
import { FailedTurn } from './failed-turn.tsx'
import { Markdown } from './markdown.tsx'
import type { Row } from './rows.ts'
import { WorkRow } from './work-row.tsx'

function UserBubble({ text }: { text: string }) {
  return (
    <div className="flex justify-end pt-5 pb-3">
      <p className="wrap-anywhere max-w-[85%] whitespace-pre-wrap rounded-2xl rounded-br-md bg-raised px-3.5 py-2 text-base">
        {text}
      </p>
    </div>
  )
}

function AgentText({ messageKey, stored }: { messageKey: string; stored: string }) {
  const live = useConversation(({ drafts }) => drafts.get(messageKey)?.text)
  return (
    <div className="py-2">
      <Markdown text={live ?? stored} />
    </div>
  )
}

function Aside({ message }: { message: Message }) {
  return (
    <div className="py-2">
      <Notice tone={message.sender === 'error' ? 'bad' : 'neutral'}>{message.text}</Notice>
    </div>
  )
}

export const TranscriptRow = memo(function TranscriptRow({ row }: { row: Row }) {
  if (row.kind === 'echo') return <UserBubble text={row.text} />
  if (row.kind === 'draft') return <AgentText messageKey={row.key} stored="" />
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
  if (entry.sender === 'user') return <UserBubble text={entry.text} />
  if (entry.sender === 'agent') return <AgentText messageKey={entry.key} stored={entry.text} />
  return <Aside message={entry} />
})
