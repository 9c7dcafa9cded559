import { useState } from 'react'
import { isLoopback } from '#core/base/backend-url.ts'
import { promptOf } from '#core/thread/thread.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { CopyButton } from '#ui/copy-button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Field } from '#ui/field.tsx'
import { RecordSection } from './record-section.tsx'

/** Longer links are refused by many servers and chat tools. */
const longestPrompt = 1500

function LinkSection() {
  const { hrefFor, connections } = usePlayground()
  const { connection, app, conversation } = useWorkspace()
  const [firstTurn] = conversation?.state.thread.turns.values() ?? []
  const firstPrompt = connections.redact((firstTurn && promptOf(firstTurn)?.text) ?? '')
  const [prompt, setPrompt] = useState(firstPrompt.length <= longestPrompt ? firstPrompt : '')
  // Whoever opens the link has a sandbox of their own, and no proxy.
  const backend = connection.sandbox ? undefined : connection.realUrl
  const link = new URL(
    hrefFor({ backend, app, prompt: connections.redact(prompt.trim()) }, {}),
    location.href,
  ).href
  return (
    <section className="space-y-2">
      <h3 className="font-medium">Link</h3>
      <Field
        label="Suggested prompt"
        value={prompt}
        maxLength={longestPrompt}
        onChange={(event) => setPrompt(event.target.value)}
        hint="It is filled in for whoever opens the link, and not sent. The link holds no thread, and no key that this browser knows."
      />
      <div className="flex items-center gap-1">
        <input
          aria-label="Link"
          readOnly
          value={link}
          onFocus={(event) => event.target.select()}
          className="control font-mono text-xs"
        />
        <CopyButton label="Copy link" text={link} />
      </div>
      {isLoopback(link) && (
        <p className="text-muted text-xs">
          It opens on any machine where the playground runs at this address.
        </p>
      )}
    </section>
  )
}

export default function ShareDialog({ onClose }: { onClose(): void }) {
  const { info, conversation } = useWorkspace()
  return (
    <Dialog
      title="Share"
      description="A recording of this thread, or a link to this App."
      onClose={onClose}
    >
      {info && conversation && <RecordSection info={info} conversation={conversation} />}
      <LinkSection />
    </Dialog>
  )
}
