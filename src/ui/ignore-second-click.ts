/** For a control that goes away when clicked: the rest of a double click would hit what lay under it. */
export function ignoreSecondClick(): void {
  const swallow = (event: MouseEvent) => {
    if (event.detail < 2) return
    event.preventDefault()
    event.stopPropagation()
  }
  window.addEventListener('click', swallow, { capture: true, once: true })
}
