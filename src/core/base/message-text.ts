import { type Hex, hexToString, stringToHex } from 'viem'

/** Spells out control and direction codes, by which text could hide or reorder itself on screen. */
export function visibleText(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (code) => `\\u{${code.codePointAt(0)?.toString(16)}}`,
  )
}

/** A personal message as text, or nothing when its bytes are not UTF-8. */
export function personalText(bytes: Hex): string | undefined {
  const text = hexToString(bytes)
  return stringToHex(text) === bytes ? visibleText(text) : undefined
}
