import { clsx } from 'clsx'
import { Ellipsis, LoaderCircle, SquarePen, Wallet } from 'lucide-react'
import { memo, useState } from 'react'
import { useStore } from 'zustand'
import { formatMoment } from '#core/base/format.ts'
import { PageLink } from '#state/page-link.tsx'
import type { ThreadInfo } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { IconButton } from '#ui/button.tsx'
import { VirtualList } from '#ui/virtual-list.tsx'
import { focusComposer } from './focus-composer.ts'
import { ThreadDialog } from './thread-dialog.tsx'

const marks = {
  running: (
    <LoaderCircle role="img" aria-label="Running" className="size-3.5 animate-spin text-accent" />
  ),
  wallet: <Wallet role="img" aria-label="Needs the wallet" className="size-3.5 text-accent" />,
}

interface RowProps {
  info: ThreadInfo
  isOpen: boolean
  onEdit(info: ThreadInfo): void
}

const ThreadRow = memo(function ThreadRow({ info, isOpen, onEdit }: RowProps) {
  return (
    <div
      className={clsx(
        'group flex items-center rounded-lg',
        isOpen ? 'bg-raised' : 'hover:bg-raised',
      )}
    >
      <PageLink
        to={{ thread: info.id, app: info.app }}
        aria-current={isOpen ? 'page' : undefined}
        className="min-w-0 flex-1 rounded-lg px-2.5 py-1.5"
      >
        <span className="block truncate">{info.title}</span>
        <span className="block truncate text-muted text-xs">
          {info.app && `${info.app} · `}
          {formatMoment(info.updatedAt)}
        </span>
      </PageLink>
      {info.activity && marks[info.activity]}
      <IconButton
        label="Thread options"
        icon={Ellipsis}
        onClick={() => onEdit(info)}
        className="pointer-fine:opacity-0 focus:opacity-100 group-hover:opacity-100"
      />
    </div>
  )
})

export function ThreadList() {
  const { navigate, layout, storage } = usePlayground()
  const { backendUrl, info: open } = useWorkspace()
  const [editing, setEditing] = useState<ThreadInfo>()
  const shown = [...useStore(storage.threads).values()]
    .filter((info) => info.backendUrl === backendUrl)
    .sort((a, b) => b.updatedAt - a.updatedAt)

  function startNew() {
    navigate({ thread: undefined })
    layout.setState({ pane: 'chat' })
    focusComposer()
  }

  return (
    <nav
      aria-label="Threads"
      className="flex min-h-28 flex-1 flex-col border-t has-[li:nth-child(2)]:min-h-[38%]"
    >
      <div className="flex items-center justify-between pt-1.5 pr-2 pl-4">
        <h2 className="eyebrow">Threads</h2>
        <IconButton label="New thread" icon={SquarePen} onClick={startNew} />
      </div>
      {shown.length === 0 && (
        <p className="px-4 py-1 text-muted">Your threads will be kept here.</p>
      )}
      <VirtualList rows={shown} rowHeight={46.5} className="min-h-0 flex-1 scroll-py-2 px-2 pb-2">
        {(info) => <ThreadRow info={info} isOpen={info.id === open?.id} onEdit={setEditing} />}
      </VirtualList>
      {editing && <ThreadDialog info={editing} onClose={() => setEditing(undefined)} />}
    </nav>
  )
}
