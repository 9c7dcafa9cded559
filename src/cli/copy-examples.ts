import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Terminal } from './terminal.ts'

/** Copies the journeys of the sandbox's Apps. A file that exists may hold edits, so it is kept. */
export async function copyExamples({ from, to }: { from: string; to: string }, terminal: Terminal) {
  await mkdir(to, { recursive: true })
  for (const name of await readdir(from)) {
    const file = join(to, name)
    try {
      await writeFile(file, await readFile(join(from, name)), { flag: 'wx' })
      terminal.line(file)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      terminal.warn(`${file} exists, and was left as it is.`)
    }
  }
}
