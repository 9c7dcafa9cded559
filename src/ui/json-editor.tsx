import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef, useState } from 'react'
import type { Finding } from '#core/manifests/findings.ts'
import { editorOptions, monaco, setJsonSchema } from './monaco.ts'

export interface EditorHandle {
  goTo(line: number, column: number): void
}

interface Props {
  ref?: Ref<EditorHandle> | undefined
  label: string
  /** Gives completion, hover text and errors. */
  schema: object
  text: string
  onChange(text: string): void
  onProblems?(problems: Finding[]): void
}

const textOf = (editor: monaco.editor.ICodeEditor) =>
  editor.getValue({ preserveBOM: true, lineEnding: '' })

export default function JsonEditor({ ref, label, schema, text, onChange, onProblems }: Props) {
  const [fileName] = useState(() => `${crypto.randomUUID()}.json`)
  const host = useRef<HTMLDivElement>(null)
  const editor = useRef<monaco.editor.IStandaloneCodeEditor>(undefined)
  const report = useEffectEvent(onChange)
  const reportProblems = useEffectEvent((resource: monaco.Uri) =>
    onProblems?.(
      monaco.editor.getModelMarkers({ resource }).map((marker) => ({
        level: 'warning',
        message: marker.message,
        line: marker.startLineNumber,
        column: marker.startColumn,
      })),
    ),
  )

  useEffect(() => setJsonSchema(fileName, schema), [fileName, schema])

  useEffect(() => {
    if (!host.current) return
    const model = monaco.editor.createModel('', 'json', monaco.Uri.file(fileName))
    model.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    })
    const created = monaco.editor.create(host.current, {
      ...editorOptions,
      model,
      ariaLabel: `${label}. Control+M lets Tab leave the editor.`,
      fontSize: 13,
      guides: { indentation: false },
      wordWrap: 'on',
      wrappingIndent: 'indent',
      fixedOverflowWidgets: true,
      wordBasedSuggestions: 'off',
      quickSuggestions: { strings: true, other: true },
      dropIntoEditor: { enabled: false },
    })
    // A flush is text that was put in from outside.
    created.onDidChangeModelContent(({ isFlush }) => isFlush || report(textOf(created)))
    const watching = monaco.editor.onDidChangeMarkers(() => reportProblems(model.uri))
    editor.current = created
    return () => {
      watching.dispose()
      created.dispose()
      model.dispose()
    }
  }, [fileName, label])

  useEffect(() => {
    if (!editor.current || textOf(editor.current) === text) return
    editor.current.setValue(text)
    editor.current.setScrollTop(0)
  }, [text])

  useImperativeHandle(ref, () => ({
    goTo(lineNumber, column) {
      editor.current?.setPosition({ lineNumber, column })
      editor.current?.revealLineInCenter(lineNumber)
      editor.current?.focus()
    },
  }))

  return <div ref={host} className="absolute inset-0" />
}
