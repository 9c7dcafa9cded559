import { useEffect, useRef, useState } from 'react'
import { editorOptions, monaco } from './monaco.ts'

interface Props {
  label: string
  text: string
  language: 'json' | 'plaintext'
  highlight: string
}

/** Wrapping measures every line, which is too slow for a large text. */
const wrapLimit = 200_000

export default function MonacoViewer({ label, text, language, highlight }: Props) {
  const host = useRef<HTMLDivElement>(null)
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>()

  useEffect(() => {
    if (!host.current) return
    const isSmall = text.length < wrapLimit
    const created = monaco.editor.create(host.current, {
      ...editorOptions,
      value: text,
      language: isSmall ? language : 'plaintext',
      ariaLabel: label,
      readOnly: true,
      tabFocusMode: true,
      folding: false,
      wordWrap: isSmall ? 'on' : 'off',
    })
    setEditor(created)
    return () => created.dispose()
  }, [label, text, language])

  useEffect(() => {
    if (!editor || !highlight) return
    const matches =
      editor.getModel()?.findMatches(highlight, false, false, false, null, false) ?? []
    const marks = editor.createDecorationsCollection(
      matches.map(({ range }) => ({ range, options: { className: 'findMatch' } })),
    )
    if (matches[0]) editor.revealRangeInCenter(matches[0].range)
    return () => marks.clear()
  }, [editor, highlight])

  return <div ref={host} className="h-full" />
}
