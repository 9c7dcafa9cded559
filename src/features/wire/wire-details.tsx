import type { Exchange, WireEntry } from '#core/backend/wire/wire-log.ts'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { CopyButton } from '#ui/copy-button.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { Notice } from '#ui/notice.tsx'

export function frameParts(text: string): { event: string; data: string } {
  const lines = text.split(/\r?\n/)
  const values = (field: string) =>
    lines.flatMap((line) => (line.startsWith(field) ? line.slice(field.length).trimStart() : []))
  const data = values('data:')
  if (data.length === 0) return { event: text.startsWith(':') ? 'comment' : 'frame', data: text }
  return { event: values('event:')[0] ?? 'message', data: data.join('\n') }
}

function Raw({ summary, text }: { summary: string; text: string | undefined }) {
  if (!text) return null
  return (
    <Disclosure summary={summary}>
      <pre className="code-block">{text}</pre>
    </Disclosure>
  )
}

function Curl({ command }: { command: string | undefined }) {
  if (!command) return <p className="text-muted">This request is too large to copy as curl.</p>
  return (
    <div className="relative">
      <Disclosure summary="As curl">
        <pre className="code-block">{command}</pre>
        {command.includes('"$AOMI_') && (
          <p className="text-muted text-xs">Set its variables in your shell before you run it.</p>
        )}
      </Disclosure>
      <span className="absolute top-0 right-0">
        <CopyButton label="Copy as curl" text={command} />
      </span>
    </div>
  )
}

function ExchangeDetails({ entry, search }: { entry: Exchange; search: string }) {
  return (
    <>
      {entry.failure && (
        <Notice tone="bad" title={entry.status ? 'The answer broke off' : 'No answer came'}>
          {entry.failure}
        </Notice>
      )}
      {entry.state === 'redirected' && (
        <Notice tone="warn" title="The backend answered with a redirect">
          It was not followed, since it could carry your key to another site.
        </Notice>
      )}
      <Curl command={entry.curl} />
      <Raw summary="Request headers" text={entry.requestHeaders} />
      <Raw summary="Answer headers" text={entry.answerHeaders} />
      {entry.requestBody && (
        <CodeViewer label="Request" text={entry.requestBody} highlight={search} />
      )}
      {entry.answerBody && <CodeViewer label="Answer" text={entry.answerBody} highlight={search} />}
    </>
  )
}

export function WireDetails({ entry, search }: { entry: WireEntry; search: string }) {
  return (
    <div className="space-y-2 px-2 py-2">
      <Facts>
        <Fact name="URL">
          <code className="text-xs">{entry.origin + entry.path}</code>
        </Fact>
        {entry.requestId && (
          <Fact name="Request id">
            <code className="text-xs">{entry.requestId}</code>
          </Fact>
        )}
        {entry.type === 'exchange' && entry.durationMs !== undefined && (
          <Fact name="Took">{entry.durationMs.toLocaleString('en')} ms</Fact>
        )}
        {entry.count > 1 && <Fact name="Repeats">{entry.count} alike. This is the latest.</Fact>}
      </Facts>
      {entry.type === 'exchange' ? (
        <ExchangeDetails entry={entry} search={search} />
      ) : (
        <>
          <Raw summary="As sent" text={entry.text} />
          <CodeViewer label="Frame" text={frameParts(entry.text).data} highlight={search} />
        </>
      )}
    </div>
  )
}
