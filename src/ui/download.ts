/** Saves a file, byte for byte. */
export function download(
  fileName: string,
  content: string | Blob,
  type = 'application/json',
): void {
  const href = URL.createObjectURL(new Blob([content], { type }))
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  URL.revokeObjectURL(href)
}
