import { RotateCw } from 'lucide-react'
import { useStore } from 'zustand'
import { hostToolRole } from '#core/backend/host-tools.ts'
import { indentJson } from '#core/base/indent-json.ts'
import type { ToolCall } from '#core/thread/events.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useToolRunner } from '#state/use-tool-runner.ts'
import { Button } from '#ui/button.tsx'

/** Opens one of the App's own calls in the App tab, with its arguments. */
export function RunAgain({ call: { name, args } }: { call: ToolCall }) {
  const { urlState } = usePlayground()
  const { onRun } = useToolRunner()
  const hasAppTab = useStore(urlState, ({ view, present }) => !view && !present)
  if (!onRun || !hasAppTab || !name || args === undefined || hostToolRole(name)) return null
  return (
    <Button icon={RotateCw} onClick={() => onRun({ name, args: indentJson(args) ?? args })}>
      Run again
    </Button>
  )
}
