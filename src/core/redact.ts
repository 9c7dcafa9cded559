export const redacted = '[redacted]'

/** Takes credentials out of text, as they are and as JSON or a URL would spell them. */
export function redact(text: string, credentials: Iterable<string | undefined>): string {
  const spellings = [...credentials]
    // Blanking something very short would garble the text, and show what it is by its gaps.
    .flatMap((value) => (value && value.length >= 4 ? value : []))
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      new URLSearchParams({ _: value }).toString().slice(2),
    ])
    .sort((a, b) => b.length - a.length)
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, redacted), text)
}
