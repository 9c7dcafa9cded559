export const paragraphs = (...parts: (string | false | undefined)[]) =>
  parts.filter(Boolean).join('\n\n')

export const code = (text: string) => `\`${text}\``

export function table(head: string[], rows: string[][]) {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')
}
