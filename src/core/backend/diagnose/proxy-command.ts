/** A URL can come from a link and hold `$`, `;` or quotes, so the shell must take it as one word. */
export function proxyCommand(url: string): string {
  const word = /^[\w:/.-]+$/.test(url) ? url : `'${url.replaceAll("'", `'\\''`)}'`
  return `npm start -- --proxy ${word}`
}
