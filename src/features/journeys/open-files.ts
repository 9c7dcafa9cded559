import { createStore } from 'zustand/vanilla'
import { decodeSource, maxSourceBytes } from '#core/base/decode-file.ts'
import { messageOf } from '#core/base/errors.ts'
import { isTapeName, isTapeText } from '#core/base/tapes.ts'
import type { Playground } from '#state/create-playground.ts'
import type { GivenFile } from './given-files.ts'

const maxFiles = 200

/** `apps/dune/tests/prices.test.json` is `dune/prices`, which is what its App is told by. */
function nameOf(path: string): string {
  const parts = path.replace(/(?<=[^/])(\.test)?\.jsonc?$/i, '').split('/')
  const file = parts.pop()
  return [parts.findLast((folder) => folder !== 'tests'), file].filter(Boolean).join('/')
}

async function open({ journeys }: Playground, { file, path }: GivenFile) {
  const refusal = `${path} is a tape, and not a journey.`
  if (isTapeName(path)) return refusal
  const bytes = await file
    .slice(0, maxSourceBytes + 1)
    .arrayBuffer()
    .catch(() => undefined)
  if (!bytes) return `${path} could not be read.`
  // A download gives the text back as it was written, byte order mark included.
  const text = decodeSource(bytes, path, { keepsMark: true })
  if (isTapeText(text)) return refusal
  journeys.add(nameOf(path), text)
  return undefined
}

export function createOpener(playground: Playground) {
  /** Why some of the files last given were not opened. */
  const refusals = createStore<string[]>(() => [])

  async function openAll(files: GivenFile[]): Promise<string[]> {
    if (files.length === 0) return ['The folder has no test.json, *.test.json or tests/*.json.']
    if (files.length > maxFiles) return [`At most ${maxFiles} journeys can be opened at once.`]
    const refused: string[] = []
    for (const file of files) {
      const refusal = await open(playground, file).catch(messageOf)
      if (refusal) refused.push(refusal)
    }
    return refused
  }

  return {
    refusals,
    /** A file with faults opens too, so that they can be fixed in the editor. */
    async openFiles(given: GivenFile[] | Promise<GivenFile[]>): Promise<void> {
      const refused = await Promise.resolve(given).then(openAll, (error) => [messageOf(error)])
      refusals.setState(refused, true)
    },
    newJourney: (app: string | undefined) => playground.journeys.add('Untitled', firstText(app)),
  }
}

function firstText(app: string | undefined): string {
  return `{
  "user_story": "The App says what it can do",${app ? `\n  "x_app": ${JSON.stringify(app)},` : ''}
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
