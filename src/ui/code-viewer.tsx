import { lazy, useMemo } from 'react'
import { allOf, indentedLines, linesOf } from '#core/base/indent-json.ts'
import { LineViewer } from './line-viewer.tsx'
import { maxLines, ViewerFrame } from './viewer-frame.tsx'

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
    <ViewerFrame label={label} text={shown} lines={isLong ? maxLines : height}>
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
    </ViewerFrame>
  )
}
