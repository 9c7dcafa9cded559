import { ArrowLeftRight, Eraser } from 'lucide-react'
import { useCallback, useEffect, useRef, useSyncExternalStore } from 'react'
import { useStore } from 'zustand'
import { plural } from '#core/base/format.ts'
import { useInspectorSearch } from '#state/use-inspector-search.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { IconButton } from '#ui/button.tsx'
import { Empty } from '#ui/empty.tsx'
import { SearchField } from '#ui/field.tsx'
import { searchableText, WireRow } from './wire-row.tsx'

export default function WirePanel() {
  const { origin } = new URL(useWorkspace().backendUrl)
  const { layout, connections } = usePlayground()
  const { wireLog } = connections
  const all = useSyncExternalStore(wireLog.subscribe, wireLog.entries)
  const openId = useStore(layout, ({ wireId }) => wireId)
  const setOpenId = useCallback((wireId?: number) => layout.setState({ wireId }), [layout])
  const { search, field } = useInspectorSearch()
  const list = useRef<HTMLDivElement>(null)
  const isAtEnd = useRef(true)
  useEffect(() => {
    if (isAtEnd.current && openId === undefined)
      list.current?.scrollTo(0, list.current.scrollHeight)
  })

  const entries = all.filter((entry) => entry.origin === origin)
  if (entries.length === 0) {
    return (
      <Empty icon={ArrowLeftRight} title="No traffic yet">
        Each request to this backend shows here with its answer. Keys, tokens and secrets are taken
        out first.
      </Empty>
    )
  }

  const found = entries.filter(
    (entry) => !search || searchableText(entry).toLowerCase().includes(search.toLowerCase()),
  )
  const frames = entries.filter(({ type }) => type === 'frame').length

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="space-y-2 border-b p-3">
        <div className="flex gap-1">
          <SearchField label="Filter the traffic" className="flex-1" {...field} />
          <IconButton label="Clear the traffic" icon={Eraser} onClick={wireLog.clear} />
        </div>
        <p className="text-muted text-xs tabular-nums">
          {plural(entries.length - frames, 'request')} · {plural(frames, 'frame')} · credentials
          redacted
        </p>
      </div>
      <div
        ref={list}
        className="min-h-0 flex-1 overflow-y-auto p-2"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          isAtEnd.current = scrollHeight - scrollTop - clientHeight < 48
        }}
      >
        {found.length === 0 && <p className="p-2 text-muted">Nothing in the traffic matches.</p>}
        <ol aria-label="Traffic">
          {found.map((entry) => (
            <WireRow
              key={entry.id}
              entry={entry}
              search={search}
              isOpen={openId === entry.id}
              onOpen={setOpenId}
            />
          ))}
        </ol>
      </div>
    </div>
  )
}
