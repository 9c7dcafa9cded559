import { useEffect, useState } from 'react'
import type { Backend, ToolRun } from '#core/backend/backend.ts'
import { readArguments } from '#core/backend/tool-arguments.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'

export type RunState =
  | { kind: 'idle' | 'stopped' }
  | { kind: 'running'; stopping: AbortController }
  | { kind: 'ran'; run: ToolRun }
  | { kind: 'not-run'; error: unknown }

export function useToolRun(backend: Backend, name: string) {
  const { wallet } = usePlayground()
  const { name: appName, descriptor, guide } = useSelectedApp()
  const { connection } = useWorkspace()
  const [state, setState] = useState<RunState>({ kind: 'idle' })
  const underWay = state.kind === 'running' ? state.stopping : undefined
  // Nobody would see its result, and a tool that hangs would hold a connection for good.
  useEffect(() => () => underWay?.abort(), [underWay])

  async function start(args: string) {
    const stopping = new AbortController()
    const { signal } = stopping
    setState({ kind: 'running', stopping })
    try {
      readArguments(args)
      const app = { name: appName, id: descriptor?.id }
      const address = guide?.plugin
        ? wallet.stateAt({ backendUrl: backend.url })?.address
        : undefined
      const run = await connection.asUser(backend, async ({ token }) =>
        backend.runTool?.({ app, name, args, wallet: address, signal }, token),
      )
      if (run && !signal.aborted) setState({ kind: 'ran', run })
    } catch (error) {
      if (!signal.aborted) setState({ kind: 'not-run', error })
    }
  }

  return { state, start, stop: () => setState({ kind: 'stopped' }) }
}
