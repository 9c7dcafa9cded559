import {
  type KeyboardEvent,
  type MouseEvent,
  useLayoutEffect,
  useRef,
  useState,
  type WheelEvent,
} from 'react'

const slackPx = 8

/** Keeps a scroller at its end as it grows, until the user scrolls away. */
export function useFollowBottom() {
  const scroller = useRef<HTMLDivElement>(null)
  const content = useRef<HTMLDivElement>(null)
  const following = useRef(true)
  const last = useRef({ top: 0, height: 0 })
  /** The heading of the row that the last click opened. Following ends before it leaves the view. */
  const opened = useRef<Element | null>(null)
  const [isFollowing, setIsFollowing] = useState(true)

  function setFollowing(value: boolean) {
    following.current = value
    setIsFollowing(value)
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      const view = scroller.current
      if (!view || !following.current) return
      const gap = view.scrollHeight - view.scrollTop - view.clientHeight
      const room = opened.current?.isConnected
        ? opened.current.getBoundingClientRect().top - view.getBoundingClientRect().top
        : Infinity
      if (gap <= room + slackPx) return view.scrollTo({ top: view.scrollHeight })
      view.scrollBy({ top: Math.max(0, room) })
      opened.current = null
      following.current = false
      setIsFollowing(false)
    })
    for (const element of [scroller.current, content.current])
      if (element) observer.observe(element)
    return () => observer.disconnect()
  }, [])

  // The next update would undo a scroll before its event arrives, so the intent itself lets go.
  function letGo() {
    opened.current = null
    if (scroller.current?.scrollTop) setFollowing(false)
  }

  function jumpToEnd() {
    opened.current = null
    setFollowing(true)
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
  }

  return {
    content,
    isFollowing,
    jumpToEnd,
    letGo,
    scrollerProps: {
      ref: scroller,
      onClick({ target }: MouseEvent) {
        const heading = 'details:not([open]) > summary'
        opened.current = target instanceof Element ? target.closest(heading) : null
      },
      onWheel: (event: WheelEvent) => event.deltaY < 0 && letGo(),
      onKeyDown(event: KeyboardEvent) {
        if (['ArrowUp', 'PageUp', 'Home'].includes(event.key)) letGo()
        if (event.key !== 'Home' && event.key !== 'End') return
        // The browser's own animated jump falls short, because rows are measured on the way.
        event.preventDefault()
        if (event.key === 'End') jumpToEnd()
        else scroller.current?.scrollTo({ top: 0 })
      },
      onScroll() {
        if (!scroller.current) return
        const { scrollTop: top, scrollHeight: height, clientHeight } = scroller.current
        const isAtEnd = height - top - clientHeight < slackPx
        if (isAtEnd && top > last.current.top) setFollowing(true)
        // Rows that turn out shorter than estimated also move it up, and are not the user.
        if (!isAtEnd && top < last.current.top && height >= last.current.height) setFollowing(false)
        last.current = { top, height }
      },
    },
  }
}
