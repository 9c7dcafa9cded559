/** For a control that goes away once it is used, and would take the keyboard's place with it. */
export function focusComposer(): void {
  document.getElementById('composer')?.focus()
}
