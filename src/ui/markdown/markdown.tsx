import { type ComponentType, memo, useDeferredValue, useEffect } from 'react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { LongText } from './long-text.tsx'
import { splitMarkdown } from './split-markdown.ts'

const formatter = createStore<{ Formatted?: ComponentType<{ text: string }> }>(() => ({}))

/** A first screen has no reply to format. Should the parser fail to load, replies stay plain. */
export function loadMarkdown(): void {
  if (formatter.getState().Formatted) return
  import('./formatted.tsx').then(
    ({ Formatted }) => formatter.setState({ Formatted }),
    () => undefined,
  )
}

/** Fetches the parser at the first sign of a user, so that it is there before the first reply. */
export function useMarkdownOnIntent(): void {
  useEffect(() => {
    const mounted = new AbortController()
    for (const intent of ['pointermove', 'pointerdown', 'keydown'])
      window.addEventListener(intent, loadMarkdown, { once: true, signal: mounted.signal })
    return () => mounted.abort()
  }, [])
}

/** How much of a reply is formatted before the first paint. The rest yields to the user. */
const urgentLength = 4000
const longestInline = 50_000

interface BlockProps {
  text: string
  isPlain: boolean
  isUrgent: boolean
}

const Block = memo(function Block({ text, isPlain, isUrgent }: BlockProps) {
  const { Formatted } = useStore(formatter)
  const isDue = useDeferredValue(true, isUrgent)
  if (Formatted && isDue && !isPlain) return <Formatted text={text} />
  if (isPlain && text.length > longestInline) return <LongText text={text} />
  return <p className="whitespace-pre-wrap">{text.trimEnd()}</p>
})

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  useEffect(loadMarkdown, [])
  const blocks = splitMarkdown(text)
  return (
    <div className="markdown">
      {blocks.map(({ at, ...block }, index) => (
        <Block key={at} {...block} isUrgent={at < urgentLength || index === blocks.length - 1} />
      ))}
    </div>
  )
})
