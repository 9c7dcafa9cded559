import { randomUUID } from 'node:crypto'
import { rename, rm, writeFile } from 'node:fs/promises'
import { decodeFile } from '#core/base/decode-file.ts'
import { badInput, messageOf } from '#core/base/errors.ts'
import { tapeNameOf } from '#core/base/tapes.ts'
import type { TapeUse } from '#core/journeys/run-deck.ts'
import { readUpTo } from './read-limited.ts'

export interface TapeFlags {
  record?: boolean
  replay?: boolean
  repeat?: number
  app?: string
  plugin?: string[] | undefined
  allowMadeUpCallbacks?: boolean
}

const mostBytes = 32_000_000

const quoted = (word: string) =>
  /^[\w./@:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`

function recordCommand(file: string, { app, plugin = [], allowMadeUpCallbacks }: TapeFlags) {
  const words = [
    ...['aomi-playground', 'test', file, '--record'],
    ...plugin.flatMap((path) => ['--plugin', path]),
    ...(app ? ['--app', app] : []),
    ...(allowMadeUpCallbacks ? ['--allow-made-up-callbacks'] : []),
  ]
  return words.map(quoted).join(' ')
}

async function readTape(path: string, command: string): Promise<string> {
  const bytes = await readUpTo(path, mostBytes).catch((cause) => {
    throw cause.code === 'ENOENT'
      ? badInput(`There is no tape at ${path}.`, `Record one: ${command}`)
      : badInput(`${path} cannot be read.`, 'Check the file.', messageOf(cause))
  })
  if (bytes.length <= mostBytes) return decodeFile(bytes, path)
  throw badInput(`${path} is over ${mostBytes / 1e6} MB.`, 'Record a shorter journey.')
}

/** A crash or a full disk leaves the old tape whole. */
async function saveTape(path: string, text: string): Promise<void> {
  if (Buffer.byteLength(text) > mostBytes) {
    throw badInput(`The tape would be over ${mostBytes / 1e6} MB.`, 'Record a shorter journey.')
  }
  const draft = `${path}.${randomUUID()}.tmp`
  try {
    await writeFile(draft, text, { flush: true })
    await rename(draft, path)
  } catch (cause) {
    await rm(draft, { force: true })
    throw badInput(`The tape cannot be written to ${path}.`, 'Check the folder.', messageOf(cause))
  }
}

export function replayOf(file: string, flags: TapeFlags) {
  const command = recordCommand(file, flags)
  return { mode: 'replay', command, text: () => readTape(tapeNameOf(file), command) } as const
}

/** How the runs of one journey use its tape. With repeats, it is written once all have passed. */
export function tapeUseOf(
  file: string,
  flags: TapeFlags,
  onSaved: (path: string) => void,
): TapeUse | undefined {
  if (flags.replay) return replayOf(file, flags)
  if (!flags.record) return undefined
  const path = tapeNameOf(file)
  let toPass = flags.repeat ?? 1
  async function onTape(text: string) {
    if (--toPass > 0) return
    await saveTape(path, text)
    onSaved(path)
  }
  return { mode: 'record', command: recordCommand(file, flags), onTape }
}
