import { useMemo } from 'react'
import { indentedLines, linesOf } from '#core/base/indent-json.ts'
import { LineViewer } from '#ui/line-viewer.tsx'
import { ViewerFrame } from '#ui/viewer-frame.tsx'

const label = 'Long text'

/** It uses no editor, which a saved web page has no room for. */
export function LongText({ text }: { text: string }) {
  const lines = useMemo(() => indentedLines(text) ?? linesOf(text.split('\n')), [text])
  return (
    <ViewerFrame label={label} text={text}>
      <LineViewer label={label} lines={lines} highlight="" />
    </ViewerFrame>
  )
}
