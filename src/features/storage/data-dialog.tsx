import type { ReactNode } from 'react'
import { Dialog } from '#ui/dialog.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { ClearForm } from './clear-form.tsx'
import { DescriptorForm } from './descriptor-form.tsx'
import { ExportButton } from './export-button.tsx'
import { ImportForm } from './import-form.tsx'

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="space-y-2 border-t pt-3">
      <h3 className="eyebrow">{title}</h3>
      {children}
    </section>
  )
}

export default function DataDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog
      title="Stored data"
      description="What the playground keeps in this browser."
      onClose={onClose}
    >
      <Section title="Export">
        <Facts>
          <Fact name="Holds">
            Threads, with their addresses and transactions. The commit journal, journeys, runs,
            recordings, drafts and settings.
          </Fact>
          <Fact name="Leaves out">
            Keys, tokens, the Sandbox wallet's key, RPC URLs, signatures, and session and client
            ids. A secret that the page does not hold, typed into a message, stays in.
          </Fact>
        </Facts>
        <ExportButton label="Export" />
      </Section>
      <Section title="Import">
        <ImportForm />
      </Section>
      <Section title="Contract descriptors">
        <DescriptorForm />
      </Section>
      <Section title="Clear">
        <ClearForm />
      </Section>
    </Dialog>
  )
}
