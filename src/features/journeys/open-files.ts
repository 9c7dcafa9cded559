import { createStore } from 'zustand/vanilla'
import { decodeSource, maxSourceBytes } from '#core/decode-file.ts'
import { messageOf } from '#core/errors.ts'
import type { Playground } from '#state/create-playground.ts'

async function open({ journeys }: Playground, file: File): Promise<string | undefined> {
  const bytes = await file
    .slice(0, maxSourceBytes + 1)
    .arrayBuffer()
    .catch(() => undefined)
  if (!bytes) return `${file.name} could not be read.`
  // A download gives the text back as it was written, byte order mark included.
  const text = decodeSource(bytes, file.name, { keepsMark: true })
  journeys.add(file.name.replace(/(?<=.)(\.test)?\.jsonc?$/i, ''), text)
  return undefined
}

export function createOpener(playground: Playground) {
  /** Why some of the files last given were not opened. */
  const refusals = createStore<string[]>(() => [])
  return {
    refusals,
    /** A file with faults opens too, so that they can be fixed in the editor. */
    async openFiles(files: File[]): Promise<void> {
      const refused: string[] = []
      for (const file of files) {
        const refusal = await open(playground, file).catch(messageOf)
        if (refusal) refused.push(refusal)
      }
      refusals.setState(refused, true)
    },
    newJourney: (app: string) => playground.journeys.add('Untitled', firstText(app)),
  }
}

/** What was dropped or pasted. */
export function filesIn(transfer: DataTransfer): File[] {
  const text = transfer.getData('text/plain')
  if (transfer.files.length > 0) return [...transfer.files]
  return text.trim() ? [new File([text], 'Pasted journey')] : []
}

function firstText(app: string): string {
  return `{
  "user_story": "The App says what it can do",
  "x_app": ${JSON.stringify(app)},
  // Ctrl+Space lists the keys that fit, and hovering explains them.
  "turns": [
    {
      "prompt": "What can you do?"
    }
  ],
  "final_assertion": {
    "no_errors": true
  }
}
`
}
