import { ArrowDown } from 'lucide-react'
import { useEffect, useEffectEvent, useMemo, useRef } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { useShallow } from 'zustand/react/shallow'
import { useConversation } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { loadMarkdown } from '#ui/markdown/markdown.tsx'
import { FollowUpCue } from './follow-up-cue.tsx'
import { rowsOf } from './rows.ts'
import { type MessageActions, TranscriptRow } from './transcript-row.tsx'
import { useFollowBottom } from './use-follow-bottom.ts'

function useRows() {
  const thread = useConversation(
    useShallow(({ thread: { turns, steps, staged } }) => ({ turns, steps, staged })),
  )
  const outgoing = useConversation((state) => state.outgoing)
  // Only which live texts exist matters here. Each live text's row follows its own text.
  const turnByKey = useConversation(
    useShallow(
      ({ liveTexts }) => new Map([...liveTexts].map(([key, { turnId }]) => [key, turnId])),
    ),
  )
  return useMemo(() => {
    const liveTexts = [...turnByKey].map(([key, turnId]) => ({ key, turnId }))
    return rowsOf(thread, liveTexts, outgoing)
  }, [thread, turnByKey, outgoing])
}

export function Transcript({ actions }: { actions?: MessageActions | undefined }) {
  const rows = useRows()
  const { scrollerProps, content, isFollowing, jumpToEnd, letGo } = useFollowBottom()
  const list = useRef<VirtualizerHandle>(null)
  const isSending = useConversation(({ outgoing }) => outgoing?.state === 'sending')
  const showOwnMessage = useEffectEvent(jumpToEnd)
  useEffect(() => {
    if (isSending) showOwnMessage()
  }, [isSending])
  useEffect(loadMarkdown, [])

  return (
    <div className="relative min-h-0 flex-1">
      <div
        role="log"
        aria-label="Transcript"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className="h-full overflow-y-auto [overflow-anchor:none]"
        {...scrollerProps}
      >
        <div ref={content} className="mx-auto max-w-3xl px-4 pb-4 sm:px-6">
          <Virtualizer ref={list} scrollRef={scrollerProps.ref} data={rows} bufferSize={600}>
            {(row) => <TranscriptRow key={row.key} row={row} actions={actions} />}
          </Virtualizer>
        </div>
      </div>
      <FollowUpCue rows={rows} list={list} scroller={scrollerProps.ref} letGo={letGo} />
      {!isFollowing && (
        <Button
          icon={ArrowDown}
          onClick={jumpToEnd}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-md"
        >
          Jump to latest
        </Button>
      )}
    </div>
  )
}
