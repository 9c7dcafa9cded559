import { useEffect, useRef, useState } from 'react'
import { editorOptions, monaco } from './monaco.ts'

interface Props {
  label: string
  text: string
  language: 'json' | 'plaintext'
  highlight: string
}

export default function MonacoViewer({ label, text, language, highlight }: Props) {
  const host = useRef<HTMLDivElement>(null)
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>()

  useEffect(() => {
    if (!host.current) return
    const created = monaco.editor.create(host.current, {
      ...editorOptions,
      value: text,
      language,
      ariaLabel: label,
      readOnly: true,
      tabFocusMode: true,
      folding: false,
      wordWrap: 'on',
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
