import type { Backend } from '#core/backend/backend.ts'
import { ownSecrets } from '#state/connections/own-app.ts'
import { useToolRunner } from '#state/use-tool-runner.ts'
import { useWorkspace } from '#state/workspace.ts'
import { CopyButton } from '#ui/copy-button.tsx'
import { Loading } from '#ui/empty.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { FindingList } from './finding-list.tsx'
import { SecretsSection } from './secrets-section.tsx'
import { Section } from './section.tsx'
import { ToolList } from './tool-list.tsx'
import { ToolRunner } from './tool-runner.tsx'
import { useBuild } from './use-build.ts'

/** The App tab for a builder's own App, which the sandbox can see into on every protocol. */
export function OwnApp({ backend, plugin }: { backend: Backend; plugin: string }) {
  const { connection } = useWorkspace()
  const { build, error } = useBuild(plugin)
  const { opened, onRun } = useToolRunner()
  if (!build) {
    return (
      <div className="p-3">
        {error ? <ErrorNotice error={error} /> : <Loading>Reading the build</Loading>}
      </div>
    )
  }
  const { id, version, sdkVersion, namespaces, preamble, tools, slots, findings } = build
  if (opened) return <ToolRunner backend={backend} tools={tools} {...opened} />
  return (
    <>
      <Section title="About">
        <Facts>
          <Fact name="Name">
            <code className="text-xs">{plugin}</code>
          </Fact>
          <Fact name="Version">{version}</Fact>
          <Fact name="SDK">{sdkVersion}</Fact>
          <Fact name="Build">
            <code className="text-xs">{id}</code>
          </Fact>
          <Fact name="Namespaces">{namespaces.join(', ') || 'None'}</Fact>
        </Facts>
      </Section>
      <Section title="Tools">
        {tools.length > 0 ? (
          <ToolList tools={tools} onRun={onRun} />
        ) : (
          <p className="text-muted">It has no tools of its own.</p>
        )}
        {!backend.runTool && (
          <p className="text-muted">This protocol has no way to run one tool.</p>
        )}
      </Section>
      <Section title="Preamble" aside={<CopyButton label="Copy preamble" text={preamble} />}>
        <p className="wrap-anywhere whitespace-pre-wrap text-muted">
          {preamble.trim() || 'There is none.'}
        </p>
      </Section>
      <SecretsSection
        app={{ name: plugin }}
        slots={slots}
        secrets={ownSecrets(connection, plugin)}
      />
      {findings.length > 0 && (
        <Section title="Findings">
          <FindingList findings={findings} />
        </Section>
      )}
    </>
  )
}
