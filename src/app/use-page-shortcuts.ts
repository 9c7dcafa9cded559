import { flushSync } from 'react-dom'
import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'
import { useShortcuts } from '#ui/shortcuts.ts'
import { useTogglePresenting } from './present-button.tsx'

const views = [undefined, 'journeys', 'demos']

export function usePageShortcuts(isPresenting: boolean): void {
  const { urlState, navigate, layout, openDialog } = usePlayground()

  /** Brings a pane of the chat view on screen, and puts the cursor in one of its fields. */
  function focusIn(pane: 'chat' | 'browse', selector: string, change = {}) {
    flushSync(() => {
      if (urlState.getState().view || Object.keys(change).length > 0)
        navigate({ view: undefined, recording: undefined, ...change })
      layout.setState({ pane })
    })
    document.querySelector<HTMLElement>(selector)?.focus()
  }

  const write = () => focusIn('chat', '#composer')
  const list = () => openDialog('shortcuts')
  const isRecording = useStore(urlState, ({ recording }) => recording !== undefined)
  const moving = {
    write,
    newThread: () => focusIn('chat', '#composer', { thread: undefined }),
    findApp: () => focusIn('browse', '[aria-label="Search Apps"]'),
    nextView: () =>
      navigate({
        view: views[(views.indexOf(urlState.getState().view) + 1) % views.length],
        recording: undefined,
        present: undefined,
      }),
    present: useTogglePresenting(),
  }
  // A stray key must not take away what a room is looking at.
  const staying = isRecording ? {} : { write }
  useShortcuts({ ...(isPresenting ? staying : moving), list })
}
