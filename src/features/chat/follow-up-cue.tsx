import { ArrowUp } from 'lucide-react'
import { type RefObject, useEffect, useEffectEvent, useState } from 'react'
import type { VirtualizerHandle } from 'virtua'
import { useConversation } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import type { Row } from './rows.ts'

interface Props {
  rows: Row[]
  list: RefObject<VirtualizerHandle | null>
  scroller: RefObject<HTMLElement | null>
  /** Stops following the transcript's end. */
  letGo(): void
}

/** The App's answer to a wallet's outcome sits under the turn that asked, which may be far up. */
export function FollowUpCue({ rows, list, scroller, letGo }: Props) {
  const newest = useConversation(
    ({ thread }) => [...thread.turns.values()].findLast(({ cause }) => cause)?.id,
  )
  const [seen, setSeen] = useState(newest)
  const [isShown, setShown] = useState(false)
  const index = newest === seen ? -1 : rows.findIndex(({ key }) => key === `start ${newest}`)
  // One at the end of the transcript is followed like any other answer.
  const isBuried =
    index >= 0 &&
    rows.some((row, at) => at > index && row.kind === 'entry' && row.turnId !== newest)

  const look = useEffectEvent(() => {
    const isAbove = !!list.current && list.current.getItemOffset(index) < list.current.scrollOffset
    if (!isAbove && isShown) setSeen(newest)
    setShown(isAbove)
  })
  useEffect(() => {
    if (index >= 0 && !isBuried) setSeen(newest)
    if (!isBuried) return setShown(false)
    const element = scroller.current
    const onScroll = () => look()
    onScroll()
    element?.addEventListener('scroll', onScroll)
    return () => element?.removeEventListener('scroll', onScroll)
  }, [index, isBuried, newest, scroller])

  if (!isBuried || !isShown) return null
  return (
    <Button
      icon={ArrowUp}
      onClick={() => {
        letGo()
        list.current?.scrollToIndex(index)
        setSeen(newest)
      }}
      className="absolute top-3 left-1/2 -translate-x-1/2 shadow-md"
    >
      The App answered above
    </Button>
  )
}
