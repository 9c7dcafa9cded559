import { createContext, type KeyboardEvent, type ReactNode, use, useRef, useState } from 'react'
import { type CustomItemComponentProps, Virtualizer } from 'virtua'

const Length = createContext(0)

function Item({ index, style, ...rest }: CustomItemComponentProps) {
  return (
    <li
      {...rest}
      aria-posinset={index + 1}
      aria-setsize={use(Length)}
      // The library hides a row until it is measured, and a hidden row cannot take the focus.
      style={{ ...style, visibility: undefined }}
    />
  )
}

interface Props<Row> {
  rows: Row[]
  /** In pixels. */
  rowHeight: number
  className: string
  children(row: Row): ReactNode
}

/**
 * A list of links that renders only what is in view. Its two ends, and the focused row with its
 * neighbours, stay too, so Tab, the arrows, Home and End always find their row in the page.
 */
export function VirtualList<Row extends { id: string }>(props: Props<Row>) {
  const { rows, rowHeight, className, children } = props
  const scroller = useRef<HTMLDivElement>(null)
  const [focusedId, setFocusedId] = useState<string>()
  const at = rows.findIndex(({ id }) => id === focusedId)
  const stops = { Home: 0, ArrowUp: at - 1, ArrowDown: at + 1, End: rows.length - 1 }

  function move(event: KeyboardEvent) {
    if (!(event.key in stops) || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    const position = stops[event.key as keyof typeof stops] + 1
    const link = scroller.current?.querySelector<HTMLElement>(`[aria-posinset="${position}"] a`)
    link?.focus({ preventScroll: true })
    link?.scrollIntoView({ block: 'nearest' })
  }

  return (
    <div ref={scroller} className={`overflow-y-auto [overflow-anchor:none] ${className}`}>
      <Length value={rows.length}>
        <Virtualizer
          as="ul"
          item={Item}
          data={rows}
          itemSize={rowHeight}
          keepMounted={[at, ...Object.values(stops)].filter((index) => index in rows)}
        >
          {(row) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only hears its link and buttons
            <div key={row.id} onFocus={() => setFocusedId(row.id)} onKeyDown={move}>
              {children(row)}
            </div>
          )}
        </Virtualizer>
      </Length>
    </div>
  )
}
