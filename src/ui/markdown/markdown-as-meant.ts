import type { List, Nodes, Parent, Root, RootContent, Table, Text } from 'mdast'

/** Syntax that a model writes by accident far more often than on purpose, or that hides text. */
const accidental = [
  'codeIndented',
  'setextUnderline',
  'htmlFlow',
  'htmlText',
  'hardBreakEscape',
  'definition',
  'gfmFootnoteDefinition',
]

const amount = /^[=~$€£]?\s?\.?\d/
/** A word in which a backslash can be no escape, such as a Windows path or a pattern. */
const pathLike = /\\[a-z\d]|^\W?[a-z]:\\/i

const text = (value: string): Text => ({ type: 'text', value })
const startOf = (node: Nodes) => node.position?.start.offset ?? 0
const written = (node: Nodes, source: string) =>
  source.slice(startOf(node), node.position?.end.offset ?? 0)

function lines(value: string, separator = /\r\n?|\n/): RootContent[] {
  return value
    .split(separator)
    .flatMap((line, index) => (index ? [{ type: 'break' as const }, text(line)] : [text(line)]))
}

function withBackslashes(node: Text, source: string): string {
  return written(node, source)
    .split(/\s/)
    .filter((word) => pathLike.test(word))
    .reduce(
      (value, path) => value.replace(path.replace(/\\([\W_])/g, '$1'), () => path),
      node.value,
    )
}

/** A bullet would swallow the sign of "- 5 USDC", and a list would renumber "7." after "3.". */
function keepMarkers(list: List, source: string) {
  const items = list.children.map((item) => {
    const [, marker = '', rest = ''] = /^\s*(\S+)\s*(.*)/.exec(written(item, source)) ?? []
    return { item, marker, rest, number: Number.parseInt(marker, 10) }
  })
  const first = list.start ?? 1
  const isPlainList = list.ordered
    ? first < 100 && items.every(({ number }, index) => number === first + index || number === 1)
    : !items.every(({ marker, rest }) => marker !== '*' && (!rest || amount.test(rest)))
  if (isPlainList) return
  for (const { item, marker } of items) {
    item.data = { hProperties: { className: ['-ml-5', 'list-none'] } }
    const [opening] = item.children
    if (opening?.type === 'paragraph') opening.children.unshift(text(`${marker} `))
    else item.children.unshift({ type: 'paragraph', children: [text(marker)] })
  }
}

/** A table that knows its columns drops the cells past them, and pads every short row. */
function keepCells(table: Table) {
  for (const row of table.children) {
    for (const [column, cell] of row.children.entries())
      cell.data = { hProperties: { align: table.align?.[column] ?? undefined } }
  }
  table.align = null
}

function asMeant(node: RootContent, parent: Parent, source: string): RootContent[] {
  const raw = written(node, source)
  const asWritten = () => [{ type: 'paragraph', children: lines(raw) } as RootContent]
  if (node.type === 'text') {
    // A cell has no other way to break a line.
    const separator = parent.type === 'tableCell' ? /<br ?\/?>/i : undefined
    return lines(withBackslashes(node, source), separator)
  }
  // A relative link would open this page on a backend of the App's choosing.
  if (node.type === 'link' && !/^(https?|mailto):/i.test(node.url)) return lines(raw)
  if (node.type === 'heading' && raw.startsWith('# of ')) return asWritten()
  if (node.type === 'blockquote' && node.children[0]?.type === 'paragraph') {
    if (amount.test(raw.slice(1).trimStart())) return asWritten()
  }

  if ('children' in node) mendChildren(node, source)
  if (node.type === 'list') keepMarkers(node, source)
  if (node.type === 'table') keepCells(node)
  if (node.type === 'emphasis' || node.type === 'strong') {
    const marks = text(raw.slice(0, node.type === 'strong' ? 2 : 1))
    const isInsideTerm = /[a-z\d)/]/i.test(source.charAt(startOf(node) - 1))
    if (isInsideTerm || /^__\w+__$/.test(raw)) return [marks, ...node.children, marks]
  }
  return [node]
}

function mendChildren(parent: Parent, source: string) {
  parent.children = parent.children.flatMap((child) => asMeant(child, parent, source))
}

/** A remark plugin that leaves as text what only happens to look like Markdown. */
export function remarkAsMeant(this: { data(): object }) {
  const data: { micromarkExtensions?: unknown[] } = this.data()
  data.micromarkExtensions = [
    ...(data.micromarkExtensions ?? []),
    { disable: { null: accidental } },
  ]
  return (tree: Root, file: { toString(): string }) => mendChildren(tree, file.toString())
}
