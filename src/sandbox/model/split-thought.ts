const opening = '<think>'
const closing = '</think>'

/**
 * Parts a reply from the thought that a local server left in front of it. The AI SDK's middleware
 * would also take the thought out of the history, where such a model expects to find it again.
 */
export function splitThought(reply: string): { thought: string; text: string } {
  const whole = reply.trimStart()
  if (opening.startsWith(whole)) return { thought: '', text: '' }
  const isOpened = whole.startsWith(opening)
  // Some chat templates write the opening tag themselves, so that only the closing one arrives.
  const end = whole.indexOf(isOpened ? closing : `${closing}\n`)
  if (end < 0 && !isOpened) return { thought: '', text: whole }
  const thought = whole.slice(isOpened ? opening.length : 0, end < 0 ? undefined : end).trim()
  return { thought, text: end < 0 ? '' : whole.slice(end + closing.length).trimStart() }
}
