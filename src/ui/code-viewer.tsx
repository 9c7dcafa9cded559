import { lazy, useMemo } from 'react'
import { allOf, indentedLines, linesOf } from '#core/indent-json.ts'
import { Boundary } from './boundary.tsx'
import { CopyButton } from './copy-button.tsx'
import { LineViewer, lineHeight } from './line-viewer.tsx'

const plainLimit = 20_000

function PlainViewer({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div tabIndex={0} className="h-full space-y-1 overflow-auto px-3 py-2 text-xs">
      <p className="text-muted">The editor did not load. Reload the page to try again.</p>
      <pre className="wrap-anywhere whitespace-pre-wrap">
        {text.length > plainLimit ? `${text.slice(0, plainLimit)}\n… copy it for the rest` : text}
      </pre>
    </div>
  )
}

// A browser remembers a failed import until the page reloads, so there is no use in retrying.
const MonacoViewer = lazy(() =>
  import('./monaco-viewer.tsx').catch(() => ({ default: PlainViewer })),
)

interface Props {
  label: string
  text: string
  highlight?: string
}

/** Monaco colours and wraps every line, which is too slow for a longer text. */
const editorLimit = 200_000
const maxLines = 22

/** Text that may be JSON, in a read-only editor that loads on first use. */
export function CodeViewer({ label, text, highlight = '' }: Props) {
  const { lines, isJson } = useMemo(() => {
    const indented = indentedLines(text)
    return { lines: indented ?? linesOf(text.split('\n')), isJson: indented !== undefined }
  }, [text])
  const shown = () => allOf(lines).join('\n')
  const isLong = text.length > editorLimit
  const editorText = useMemo(() => (isLong ? '' : allOf(lines).join('\n')), [lines, isLong])
  const height = allOf(lines, maxLines).reduce(
    (count, line) => count + Math.max(1, Math.ceil(line.length / 44)),
    0,
  )
  return (
    <section aria-label={label} className="overflow-hidden rounded-lg border bg-surface">
      <div className="flex items-center justify-between border-b py-1 pr-1 pl-3">
        <h3 className="eyebrow">{label}</h3>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={shown} />
      </div>
      <div
        style={{
          height: Math.max(3, Math.min(isLong ? maxLines : height, maxLines)) * lineHeight + 18,
        }}
      >
        <Boundary>
          {isLong ? (
            <LineViewer label={label} lines={lines} highlight={highlight} />
          ) : (
            <MonacoViewer
              label={label}
              text={editorText}
              language={isJson ? 'json' : 'plaintext'}
              highlight={highlight}
            />
          )}
        </Boundary>
      </div>
    </section>
  )
}
