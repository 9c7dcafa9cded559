import { ArrowLeft, Play, Square } from 'lucide-react'
import { lazy, useMemo, useState } from 'react'
import type { Backend, ToolDescriptor } from '#core/backend/backend.ts'
import { sampleArguments } from '#core/backend/tool-arguments.ts'
import { fieldsOf } from '#core/base/fields-of.ts'
import type { Finding } from '#core/manifests/findings.ts'
import { type OpenedTool, useToolRunner } from '#state/use-tool-runner.ts'
import { Badge } from '#ui/badge.tsx'
import { Boundary } from '#ui/boundary.tsx'
import { Button, IconButton } from '#ui/button.tsx'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { RoutePlan } from '#ui/route-plan.tsx'
import { FindingList } from './finding-list.tsx'
import { type RunState, useToolRun } from './use-tool-run.ts'

const JsonEditor = lazy(() => import('#ui/json-editor.tsx'))

function RunResult({ state }: { state: RunState }) {
  if (state.kind === 'not-run') return <ErrorNotice error={state.error} />
  if (state.kind === 'stopped')
    return <Notice title="Stopped">The tool may have done part of its work.</Notice>
  if (state.kind !== 'ran') return null
  const { result, error, routes, durationMs } = state.run
  return (
    <>
      <p className="flex items-center gap-2 text-muted tabular-nums">
        {error === undefined ? <Badge tone="good">Done</Badge> : <Badge tone="bad">Failed</Badge>}
        {durationMs.toLocaleString('en')} ms
      </p>
      {error !== undefined && <Notice tone="bad">{error}</Notice>}
      {routes && <RoutePlan routes={routes} />}
      {result !== undefined && <CodeViewer label="Result" text={result} />}
      {(result ?? error) === undefined && <p className="text-muted">It answered with nothing.</p>}
    </>
  )
}

type Props = OpenedTool & { backend: Backend; tools: ToolDescriptor[] }

/** One tool, run with no model. What breaks its schema is pointed out, and may still be tried. */
export function ToolRunner({ backend, tools, name, args }: Props) {
  const { setOpened } = useToolRunner()
  const { state, start, stop } = useToolRun(backend, name)
  const [problems, setProblems] = useState<Finding[]>([])
  const tool = tools.find((each) => each.name === name)
  const schemaText = tool?.schema
  const schema = useMemo(() => fieldsOf(JSON.parse(schemaText ?? '{}')), [schemaText])
  const text = args ?? (tool ? sampleArguments(tool) : '{}')

  return (
    <section aria-label={`Run ${name}`} className="space-y-3 p-3">
      <div className="flex items-center gap-1">
        <IconButton
          autoFocus
          label="Back to the App"
          icon={ArrowLeft}
          onClick={() => setOpened(undefined)}
        />
        <h3 className="wrap-anywhere min-w-0 font-medium font-mono">{name}</h3>
      </div>
      {tool?.description && <p className="wrap-anywhere text-muted">{tool.description}</p>}
      <div className="rounded-lg border bg-surface">
        <h4 className="eyebrow border-b px-3 py-2">Arguments</h4>
        <div className="relative flex h-44 flex-col overflow-hidden rounded-b-lg">
          <Boundary>
            <JsonEditor
              label="Arguments"
              schema={schema}
              text={text}
              onChange={(typed) => setOpened({ name, args: typed })}
              onProblems={setProblems}
            />
          </Boundary>
        </div>
      </div>
      {problems.length > 0 && <FindingList findings={problems} />}
      <div className="flex items-center gap-2">
        <Button
          variant="primary"
          icon={Play}
          busy={state.kind === 'running'}
          onClick={() => start(text)}
        >
          Run
        </Button>
        {state.kind === 'running' && (
          <Button icon={Square} onClick={stop}>
            Stop
          </Button>
        )}
        <p className="text-muted text-xs">It really runs, but no step of its plan does.</p>
      </div>
      <div aria-live="polite" className="space-y-2">
        <RunResult state={state} />
      </div>
    </section>
  )
}
