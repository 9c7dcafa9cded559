import * as monaco from 'monaco-editor/editor'
import 'monaco-editor/features/register.all'
import EditorWorker from 'monaco-editor/editor/editor.worker?worker'
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker'
import { jsonDefaults } from 'monaco-editor/languages/features/json/register'

self.MonacoEnvironment = {
  getWorker: (_, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()),
}

// A `$schema` in a tool's result must not make the page fetch anything.
jsonDefaults.setDiagnosticsOptions({ validate: false, enableSchemaRequest: false })

/** Gives completion, hover text and errors to one model. The page shows one editor at a time. */
export function setJsonSchema(fileName: string, schema: object): void {
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    enableSchemaRequest: false,
    schemaRequest: 'ignore',
    schemaValidation: 'error',
    comments: 'ignore',
    trailingCommas: 'ignore',
    schemas: [{ uri: `playground://schemas/${fileName}`, fileMatch: [`*${fileName}`], schema }],
  })
}

// Monaco takes literal colours, so these repeat the surface and muted tokens of theme.css.
for (const [name, base, background, muted] of [
  ['light', 'vs', '#ffffff', '#5e5e6b'],
  ['dark', 'vs-dark', '#16161a', '#a0a0ad'],
] as const) {
  monaco.editor.defineTheme(name, {
    base,
    inherit: true,
    rules: name === 'light' ? [{ token: 'number', foreground: '0b7043' }] : [],
    colors: { 'editor.background': background, 'editorLineNumber.foreground': muted },
  })
}

const root = document.documentElement
const prefersDark = matchMedia('(prefers-color-scheme: dark)')

function followTheme() {
  const { theme = 'system' } = root.dataset
  monaco.editor.setTheme(theme === 'system' ? (prefersDark.matches ? 'dark' : 'light') : theme)
}

followTheme()
prefersDark.addEventListener('change', followTheme)
new MutationObserver(followTheme).observe(root, { attributeFilter: ['data-theme'] })
void document.fonts.load('12px "JetBrains Mono Variable"').then(monaco.editor.remeasureFonts)

export const editorOptions: monaco.editor.IStandaloneEditorConstructionOptions = {
  // The last line's number is otherwise dimmed past reading.
  renderFinalNewline: 'on',
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  renderLineHighlight: 'none',
  overviewRulerLanes: 0,
  stickyScroll: { enabled: false },
  bracketPairColorization: { enabled: false },
  occurrencesHighlight: 'off',
  colorDecorators: false,
  links: false,
  // Validation is on for every JSON model or for none, so this keeps it out of the viewers.
  renderValidationDecorations: 'editable',
  padding: { top: 8, bottom: 8 },
  scrollbar: {
    alwaysConsumeMouseWheel: false,
    verticalScrollbarSize: 8,
    horizontalScrollbarSize: 8,
  },
}

export { monaco }
