import { visibleText } from './message-text.ts'

class Markup {
  readonly source: string

  constructor(source: string) {
    this.source = source
  }
}

type Part = Markup | string | number | false | undefined | Part[]

/** XML 1.0 cannot hold control codes, lone surrogates, U+FFFE or U+FFFF, even as references. */
function escapeText(text: string): string {
  return visibleText(text.replaceAll('\r\n', '\n'))
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source
  if (Array.isArray(part)) return part.map(sourceOf).join('')
  return part === false || part === undefined ? '' : escapeText(String(part))
}

/** A template for XML or HTML in which every value is text, unless it came from another template. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.map((literal, index) => literal + sourceOf(parts[index])).join(''))
}
