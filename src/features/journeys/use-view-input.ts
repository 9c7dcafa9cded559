import { useEffect, useEffectEvent, useState } from 'react'
import { usePart } from '#state/use-playground.ts'
import { filesIn } from './given-files.ts'
import { createOpener } from './open-files.ts'

const isWithin = ({ target }: Event, selector: string) =>
  target instanceof Element && target.closest(selector) !== null
const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files')

/** Takes drops, pastes and Ctrl+Enter anywhere in the view. Returns whether a file is held over it. */
export function useViewInput(onRun: () => void): boolean {
  const [isOver, setOver] = useState(false)
  const { openFiles } = usePart(createOpener)
  const run = useEffectEvent(onRun)

  useEffect(() => {
    const leave = new AbortController()
    // Captured, because the editor has uses of its own for these.
    const on = <Name extends keyof WindowEventMap>(
      name: Name,
      listener: (event: WindowEventMap[Name]) => void,
    ) => window.addEventListener(name, listener, { capture: true, signal: leave.signal })

    function open(transfer: DataTransfer) {
      const given = filesIn(transfer)
      if (given) void openFiles(given)
    }

    // The second click of a double click would land on what the first brought there, such as Stop.
    on('click', (event) => {
      if (event.detail < 2 || !isWithin(event, 'button')) return
      event.preventDefault()
      event.stopPropagation()
    })
    on('keydown', (event) => {
      if (
        event.key !== 'Enter' ||
        !(event.ctrlKey || event.metaKey) ||
        isWithin(event, '[role=dialog]')
      )
        return
      event.preventDefault()
      event.stopPropagation()
      run()
    })
    on('paste', (event) => {
      if (!event.clipboardData || isWithin(event, 'input, textarea, .monaco-editor, [role=dialog]'))
        return
      // The editor would otherwise take the paste as well.
      event.stopPropagation()
      open(event.clipboardData)
    })
    on('dragover', (event) => {
      if (!hasFiles(event)) return
      event.preventDefault()
      setOver(true)
    })
    on('dragleave', () => setOver(false))
    on('drop', (event) => {
      setOver(false)
      if (!event.dataTransfer || !hasFiles(event)) return
      event.preventDefault()
      open(event.dataTransfer)
    })
    return () => leave.abort()
  }, [openFiles])

  return isOver
}
