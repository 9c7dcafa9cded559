import { markup } from '../../base/markup.ts'

export const badge = (kind: string, word: string) =>
  markup`<span class="badge ${kind}">${word}</span>`

export function table(header: string[], rows: ReturnType<typeof markup>[]) {
  const cells = header.map((title) => markup`<th scope="col">${title}</th>`)
  return markup`<div class="scroll"><table><thead><tr>${cells}</tr></thead><tbody>${rows}</tbody></table></div>`
}
