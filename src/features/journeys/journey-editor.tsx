import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from 'react'
import { journeyJsonSchema } from '#core/journeys/journey-schema.ts'
import { editorOptions, monaco, setJsonSchema } from '#ui/monaco.ts'

const suffix = '.test.json'
setJsonSchema(suffix, journeyJsonSchema())

export interface EditorHandle {
  goTo(line: number, column: number): void
}

interface Props {
  ref: Ref<EditorHandle>
  text: string
  onChange(text: string): void
}

const textOf = (editor: monaco.editor.ICodeEditor) =>
  editor.getValue({ preserveBOM: true, lineEnding: '' })

export default function JourneyEditor({ ref, text, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null)
  const editor = useRef<monaco.editor.IStandaloneCodeEditor>(undefined)
  const report = useEffectEvent(onChange)

  useEffect(() => {
    if (!host.current) return
    const model = monaco.editor.createModel(
      '',
      'json',
      monaco.Uri.file(crypto.randomUUID() + suffix),
    )
    model.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    })
    const created = monaco.editor.create(host.current, {
      ...editorOptions,
      model,
      ariaLabel: 'Journey. Control+M lets Tab leave the editor.',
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
    editor.current = created
    return () => {
      created.dispose()
      model.dispose()
    }
  }, [])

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
