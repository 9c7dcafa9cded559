/**
 * Makes a function that zeroes these signatures word by word. A permit carries its signature inside
 * calldata, in pieces, and calldata has to stay hex.
 */
export function signatureEraser(signatures: string[]): (text: string) => string {
  const words = signatures
    .flatMap((signature) => signature.slice(2).match(/[\da-f]{64}/gi) ?? [])
    // Padded words, such as offsets and amounts, are no secret and occur all over.
    .filter((word) => !word.includes('0'.repeat(12)))
  if (words.length === 0) return (text) => text
  const pattern = new RegExp([...new Set(words)].join('|'), 'gi')
  return (text) => text.replace(pattern, '0'.repeat(64))
}
