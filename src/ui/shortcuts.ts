import { useEffect, useEffectEvent } from 'react'

/** There is none for Commit, on purpose: a wallet opens only from a click. */
export const shortcuts = {
  write: { keys: ['/'], does: 'Write a message' },
  newThread: { keys: ['n'], does: 'Start a new thread' },
  findApp: { keys: ['a'], does: 'Find an App' },
  stop: { keys: ['s'], does: 'Stop the turn' },
  nextTab: { keys: ['t'], does: 'Next tab: Transactions, Trace and so on' },
  nextView: { keys: ['v'], does: 'Next view: Chat, Journeys, Demos' },
  present: { keys: ['p'], does: 'Enter presenter mode' },
  playPause: { keys: ['Space', 'k'], does: 'Play or pause a recording' },
  back: { keys: ['j'], does: 'Step a recording back' },
  forward: { keys: ['l'], does: "Step a recording on, or send a script's next prompt" },
  list: { keys: ['?'], does: 'Show this list' },
}

type Name = keyof typeof shortcuts

const keyOf = ({ key }: KeyboardEvent) => (key === ' ' ? 'Space' : key)

function isForUs(event: KeyboardEvent): boolean {
  const { target, metaKey, ctrlKey, altKey, defaultPrevented } = event
  const typedIn =
    'input:not([type=range],[type=checkbox]), textarea, .monaco-editor, [role=dialog], [role=menu]'
  // A letter picks one of a select's options. Enter and the arrows are enough to open it.
  const takesKey = keyOf(event) === 'Space' ? typedIn : `${typedIn}, select`
  const isTaken = target instanceof Element && target.closest(takesKey)
  return !isTaken && !metaKey && !ctrlKey && !altKey && !defaultPrevented
}

/** Single keys, which work wherever the user is not typing. */
export function useShortcuts(handlers: Partial<Record<Name, () => void>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const names = Object.keys(handlers) as Name[]
    const name = names.find((one) => shortcuts[one].keys.includes(keyOf(event)))
    if (!name || !isForUs(event)) return
    // On the way up too, which is when Space clicks the button that has the focus.
    event.preventDefault()
    if (event.type === 'keydown' && !(event.repeat && name === 'playPause')) handlers[name]?.()
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['keydown', 'keyup'] as const)
      window.addEventListener(type, onKey, { signal: listening.signal })
    return () => listening.abort()
  }, [])
}
