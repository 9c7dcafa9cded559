import { Minimize2, Presentation } from 'lucide-react'
import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'

export function usePresenting(): boolean {
  const { urlState } = usePlayground()
  return useStore(urlState, ({ present }) => present !== undefined)
}

export function useTogglePresenting() {
  const { urlState, navigate } = usePlayground()
  return () => {
    const { present, recording } = urlState.getState()
    navigate({ present: present ? undefined : '1', ...(!recording && { view: undefined }) })
  }
}

export function PresentButton() {
  const isPresenting = usePresenting()
  const togglePresenting = useTogglePresenting()
  return (
    <Button
      // A new button, so that a second click or Enter does not undo the first.
      key={String(isPresenting)}
      variant="ghost"
      icon={isPresenting ? Minimize2 : Presentation}
      onClick={togglePresenting}
      className="px-2!"
    >
      <span className="max-sm:sr-only">{isPresenting ? 'Leave presenter mode' : 'Present'}</span>
    </Button>
  )
}
