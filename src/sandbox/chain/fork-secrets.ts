/** Providers put their keys in a URL's path, query or user, and may quote one alone in an error. */
export function secretsIn(forkUrl: string): string[] {
  // "@123" at the end is a block number.
  const endpoint = forkUrl.replace(/@\d+$/, '')
  const { href, pathname, searchParams, username, password } = new URL(endpoint)
  // Shorter parts are words such as "mainnet", and hiding those would garble reports.
  const parts = [...pathname.split('/'), ...searchParams.values(), username]
  return [endpoint, href, password, ...parts.filter(({ length }) => length >= 10)]
}
