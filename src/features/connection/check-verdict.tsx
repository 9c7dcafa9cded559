import { proxyCommand } from '#core/backend/diagnose/proxy-command.ts'
import { firstFailure, type Report, stepNames, steps } from '#core/backend/diagnose/report.ts'
import { CopyButton } from '#ui/copy-button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'

/** The first cause and its remedy, or else what is still unproven. */
export function CheckVerdict({ url, report }: { url: string; report: Report }) {
  const failure = firstFailure(report)
  if (!failure) {
    const open = steps.filter((step) => report[step]?.status === 'unchecked')
    return (
      <div role="status">
        {open.length === 0 ? (
          <Notice tone="good" title="Every check passed" />
        ) : (
          <Notice tone="accent" title="No fault found">
            Still unproven: {open.map((step) => stepNames[step]).join(', ')}.
          </Notice>
        )}
      </div>
    )
  }
  const command = proxyCommand(url)
  return (
    <div className="space-y-2">
      <ErrorNotice
        error={failure.error}
        actions={
          failure.proxyHelps && (
            <div className="flex w-full items-center gap-1 rounded-md border bg-surface py-1 pr-1 pl-2">
              <code className="min-w-0 flex-1 text-xs">{command}</code>
              <CopyButton label="Copy the proxy command" text={command} />
            </div>
          )
        }
      />
      {failure.doubt && <Notice>{failure.doubt}</Notice>}
    </div>
  )
}
