import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { useShown } from './shown.ts'
import { usePart, usePlayground } from './use-playground.ts'
import { useSelectedApp } from './use-selected-app.ts'
import { useWorkspace } from './workspace.ts'

/** Without `args`, the editor starts from the tool's schema. */
export type OpenedTool = { name: string; args?: string | undefined }

/** By backend and App, so that one App's arguments never go to another. */
const createOpenedTools = () => createStore<Record<string, OpenedTool | undefined>>(() => ({}))

/** The tool that the App tab has open to run. `onRun` is absent where none can be. */
export function useToolRunner() {
  const { backendUrl, backend, app } = useWorkspace()
  const { recording } = useShown()
  const { inspect } = usePlayground()
  const openedTools = usePart(createOpenedTools)
  const { guide } = useSelectedApp()
  const key = `${backendUrl} ${app}`
  const canRun = !!backend?.runTool && !recording && (!guide || !!guide.plugin)
  const opened = useStore(openedTools, (all) => (canRun ? all[key] : undefined))
  const setOpened = (tool: OpenedTool | undefined) => openedTools.setState({ [key]: tool })
  function open(tool: OpenedTool) {
    setOpened(tool)
    inspect('app')
  }
  return { opened, setOpened, onRun: canRun ? open : undefined }
}
