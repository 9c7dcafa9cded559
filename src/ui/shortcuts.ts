import { useEffect, useEffectEvent } from 'react'

/** There is none for Commit, on purpose: a wallet opens only from a click. */
export const shortcuts = {
  write: { key: '/', does: 'Write a message' },
  newThread: { key: 'n', does: 'Start a new thread' },
  findApp: { key: 'a', does: 'Find an App' },
  stop: { key: 's', does: 'Stop the turn' },
  nextTab: { key: 't', does: 'Next tab: Transactions, Trace and so on' },
  nextView: { key: 'v', does: 'Next view: Chat, Journeys, Demos' },
  present: { key: 'p', does: 'Enter or leave presenter mode' },
  leave: { key: 'Escape', does: 'Leave presenter mode' },
  playPause: { key: 'k', does: 'Play or pause a recording' },
  back: { key: 'j', does: 'Step a recording back' },
  forward: { key: 'l', does: "Step a recording on, or send a script's next prompt" },
  list: { key: '?', does: 'Show this list' },
}

type Name = keyof typeof shortcuts

function isForUs({ target, metaKey, ctrlKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  const takesKeys =
    'input:not([type=range],[type=checkbox]), textarea, select, .monaco-editor, [role=dialog], [role=menu]'
  const isTaken = target instanceof Element && target.closest(takesKeys)
  return !isTaken && !metaKey && !ctrlKey && !altKey && !defaultPrevented
}

/** Single keys, which work wherever the user is not typing. */
export function useShortcuts(handlers: Partial<Record<Name, () => void>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const name = (Object.keys(handlers) as Name[]).find((one) => shortcuts[one].key === event.key)
    if (!name || !isForUs(event)) return
    event.preventDefault()
    handlers[name]?.()
  })
  useEffect(() => {
    window.addEventListener('keydown', onKey)
    return () => window.removeEventListener('keydown', onKey)
  }, [])
}
