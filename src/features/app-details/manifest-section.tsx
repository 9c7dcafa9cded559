import { X } from 'lucide-react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { decodeSource, maxSourceBytes } from '#core/base/decode-file.ts'
import { plural } from '#core/base/format.ts'
import { checkManifest, type ManifestReport } from '#core/manifests/check-manifest.ts'
import { Badge } from '#ui/badge.tsx'
import { IconButton } from '#ui/button.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { FileDrop } from '#ui/file-drop.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { FindingList } from './finding-list.tsx'
import { Section } from './section.tsx'
import { ToolList } from './tool-list.tsx'

/** The report outlasts a visit to another tab. The file's text, which may hold a token, is not kept. */
const opened = createStore<{ name?: string; report?: ManifestReport; error?: unknown }>(() => ({}))

async function open(file: File) {
  try {
    const text = decodeSource(await file.slice(0, maxSourceBytes + 1).arrayBuffer(), file.name)
    opened.setState({ name: file.name, report: checkManifest(text) }, true)
  } catch (error) {
    opened.setState({ error }, true)
  }
}

function Verdict({ findings }: ManifestReport) {
  const count = (level: string) => findings.filter((finding) => finding.level === level).length
  if (count('error') > 0) return <Badge tone="bad">{plural(count('error'), 'error')}</Badge>
  if (count('warning') > 0) return <Badge tone="warn">{plural(count('warning'), 'warning')}</Badge>
  return <Badge tone="good">No problems</Badge>
}

export function ManifestSection() {
  const { name, report, error } = useStore(opened)
  return (
    <Section title="Manifest">
      <FileDrop label="Manifest file" accept=".toml,.json" onFile={open}>
        Drop an <code className="text-xs">aomi.toml</code> or a plugin manifest here to check it. It
        stays in this browser.
      </FileDrop>
      {!!error && <ErrorNotice error={error} />}
      <div aria-live="polite">
        {report && (
          <div className="space-y-3 rounded-xl border bg-surface p-3">
            <div className="flex items-center gap-2">
              <code className="flex-1 truncate text-xs">{name}</code>
              <Verdict {...report} />
              <IconButton
                label="Close the file"
                icon={X}
                className="size-6!"
                onClick={() => opened.setState({}, true)}
              />
            </div>
            {report.findings.length > 0 && <FindingList findings={report.findings} />}
            {report.facts.length > 0 && (
              <Facts>
                {report.facts.map(([label, value]) => (
                  <Fact key={label} name={label}>
                    {value}
                  </Fact>
                ))}
              </Facts>
            )}
            {report.tools.length > 0 && <ToolList tools={report.tools} />}
          </div>
        )}
      </div>
    </Section>
  )
}
