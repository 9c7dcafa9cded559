import { useEffect, useMemo, useRef, useState } from 'react'
import { allOf, type Lines, linesOf } from '#core/base/indent-json.ts'
import { SearchField } from './field.tsx'

export const lineHeight = 17
const linesShown = 60
const widestLine = 2000
/** Browsers stop at some 17 million pixels, so a longer text scrolls faster than its bar. */
const tallestPx = 16_000_000

interface Props {
  label: string
  lines: Lines
  highlight: string
}

function cutWideLines(lines: Lines): Lines {
  if (lines.widest <= widestLine) return lines
  const cut = allOf(lines).flatMap((line) =>
    Array.from({ length: Math.ceil(line.length / widestLine) || 1 }, (_, part) =>
      line.slice(part * widestLine, (part + 1) * widestLine),
    ),
  )
  return linesOf(cut)
}

/** Lays out only the lines in view, so that megabytes open at once, with no editor to load. */
export function LineViewer({ label, lines: whole, highlight }: Props) {
  const lines = useMemo(() => cutWideLines(whole), [whole])
  const scroller = useRef<HTMLDivElement>(null)
  const [top, setTop] = useState(0)
  const [typed, setTyped] = useState<string>()
  const [step, setStep] = useState(0)
  const search = typed ?? highlight
  const isSearching = search !== ''
  const searched = useMemo(
    () => (isSearching ? allOf(lines).map((line) => line.toLowerCase()) : []),
    [lines, isSearching],
  )
  const matches = useMemo(() => {
    const wanted = search.toLowerCase()
    return [...searched.keys()].filter((at) => searched[at]?.includes(wanted))
  }, [searched, search])
  const nth = ((step % matches.length) + matches.length) % matches.length
  const match = matches[nth]

  const height = Math.min(lines.count * lineHeight, tallestPx)
  // The last screens scroll line by line, so that the end can be reached.
  const lastFirst = Math.max(1, lines.count - linesShown)
  const pxPerLine = Math.max(lineHeight, height - linesShown * lineHeight) / lastFirst
  const first = Math.min(Math.floor(top / pxPerLine), Math.max(0, lines.count - linesShown))
  const shown = Array.from({ length: Math.min(linesShown, lines.count) }, (_, index) =>
    lines.at(first + index),
  )
  useEffect(() => {
    if (match === undefined) return
    const above = Math.max(0, match - 3)
    const past = Math.max(0, above - lastFirst)
    scroller.current?.scrollTo({ top: (above - past) * pxPerLine + past * lineHeight })
  }, [match, pxPerLine, lastFirst])

  return (
    <div className="flex h-full flex-col">
      <div className="flex items-center gap-2 border-b p-1.5 *:first:flex-1">
        <SearchField
          label={`Find in ${label.toLowerCase()}`}
          value={search}
          onChange={(text) => {
            setTyped(text)
            setStep(0)
          }}
          onKeyDown={({ key, shiftKey }) => key === 'Enter' && setStep(step + (shiftKey ? -1 : 1))}
        />
        <p aria-live="polite" className="shrink-0 text-muted text-xs tabular-nums">
          {search && (match === undefined ? 'No match' : `${nth + 1} of ${matches.length}`)}
        </p>
      </div>
      <div
        ref={scroller}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={(event) => setTop(event.currentTarget.scrollTop)}
        className="min-h-0 flex-1 overflow-auto [overflow-anchor:none]"
      >
        <pre
          className="w-max min-w-full text-xs"
          style={{ height, paddingTop: first * pxPerLine, lineHeight: `${lineHeight}px` }}
        >
          {shown.map((line, index) => (
            <span
              // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
              key={first + index}
              className={first + index === match ? 'block bg-accent-soft px-3' : 'block px-3'}
            >
              {line || ' '}
            </span>
          ))}
        </pre>
      </div>
    </div>
  )
}
