/**
 * A first click often puts another control under the pointer: the next row's bin, or the answer to
 * a question. The second click of a double click counts only on the control that took the first.
 */
export function ignoreStrayClicks(): () => void {
  let first: Element | null = null
  function onClick(event: MouseEvent) {
    const control = event.target instanceof Element ? event.target.closest('button, a') : null
    if (event.detail === 1) first = control
    if (event.detail < 2 || !control || control === first) return
    event.preventDefault()
    event.stopPropagation()
  }
  const stopped = new AbortController()
  // The press would give that control the focus, and so the next Enter.
  for (const type of ['mousedown', 'click'] as const)
    window.addEventListener(type, onClick, { capture: true, signal: stopped.signal })
  return () => stopped.abort()
}
