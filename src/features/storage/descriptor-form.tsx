import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { useStore } from 'zustand'
import { parseRegistryChoice, publicRegistry } from '#core/evm/descriptors/registry-url.ts'
import { usePlayground } from '#state/use-playground.ts'
import { AskFirst } from '#ui/ask-first.tsx'
import { Button } from '#ui/button.tsx'
import { Checkbox, Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { ErrorNotice } from '#ui/notice.tsx'

function UrlForm({ url, onSave }: { url: string; onSave(url: string): void }) {
  const saved = url === publicRegistry || url === 'off' ? '' : url
  const [text, setText] = useState(saved)
  const saving = useMutation({
    mutationFn: async () => onSave(parseRegistryChoice(text.trim() || publicRegistry)),
  })
  return (
    <Form className="space-y-2" onSubmit={() => saving.mutate()}>
      <div className="flex items-end gap-2">
        <Field
          label="Registry URL"
          placeholder="The public registry, on GitHub"
          className="flex-1"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" disabled={text === saved}>
          Save
        </Button>
      </div>
      {saving.error && <ErrorNotice error={saving.error} />}
    </Form>
  )
}

export function DescriptorForm() {
  const { settings, descriptors, environment } = usePlayground()
  const pasted = useStore(settings).descriptors ?? {}
  const count = Object.values(pasted).flatMap(Object.keys).length
  const { registry = publicRegistry } = descriptors.sources()
  const preset = environment.localServices.descriptors ?? publicRegistry
  const whenOn = preset === 'off' ? publicRegistry : preset
  // The preset URL is stored as no choice, so that it follows the next pin.
  const choose = (choice: string) =>
    settings.setState({
      descriptorRegistry: choice === preset && choice !== 'off' ? undefined : choice,
    })
  return (
    <>
      <Checkbox
        checked={registry !== 'off'}
        onChange={({ target }) => choose(target.checked ? whenOn : 'off')}
      >
        Ask an ERC-7730 registry about requests that the playground cannot read. Its host sees your
        IP address and which protocol's file is read, never your account.
      </Checkbox>
      <UrlForm key={registry} url={registry} onSave={choose} />
      {count > 0 && (
        <AskFirst
          question="Forget the pasted descriptors?"
          loss="This cannot be undone. Export first to keep a copy."
          action="Forget for good"
          onConfirm={() => settings.setState({ descriptors: {} })}
        >
          {(ask) => (
            <Button onClick={ask}>
              Forget {count} pasted {count === 1 ? 'descriptor' : 'descriptors'}
            </Button>
          )}
        </AskFirst>
      )}
    </>
  )
}
