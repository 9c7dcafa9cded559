/** Exits with advice on a Node that is too old. The syntax is kept simple enough for one to parse. */
export function requireSupportedNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  // Vite's native parts are not installed on Node 21 or early 22.
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return
  console.error(
    `Aomi Playground needs Node 20.19+ or 22.12+ and this is ${process.versions.node}, so install a newer one from https://nodejs.org.`,
  )
  process.exit(2)
}
