import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { isTapeName } from '#core/base/tapes.ts'

const skippedFolders = ['node_modules', 'target', '.git']

export const isInTestsFolder = (file: string) => basename(dirname(resolve(file))) === 'tests'

export function isJourneyPath(file: string): boolean {
  return (
    /(^|\.)test\.json$/.test(basename(file)) || (file.endsWith('.json') && isInTestsFolder(file))
  )
}

/** Links to folders are not followed, since they can form a loop. */
export async function searchFolder(
  folder: string,
  isWanted: (file: string) => boolean,
): Promise<string[]> {
  const files: string[] = []
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (!entry.isDirectory()) files.push(...[path].filter(isWanted))
    else if (!skippedFolders.includes(entry.name))
      files.push(...(await searchFolder(path, isWanted)))
  }
  return files.sort()
}

/** The files that are named, and the wanted ones in the folders that are named, each once. */
export async function findFiles(
  paths: string[],
  isWanted: (file: string) => boolean,
): Promise<string[]> {
  const found = new Map<string, string>()
  for (const path of paths) {
    const files = await stat(path)
      .then((entry) => (entry.isDirectory() ? searchFolder(path, isWanted) : [path]))
      .catch((cause) => {
        throw new PlaygroundError('bad-input', `"${path}" cannot be read.`, {
          hint: 'Give files or folders that exist.',
          detail: messageOf(cause),
        })
      })
    // A shell's `tests/*.json` names the tapes too.
    const named = files.filter((each) => !isTapeName(each))
    const identities = await Promise.all(named.map((file) => realpath(file).catch(() => file)))
    for (const [index, file] of named.entries()) {
      const identity = identities[index] ?? file
      if (!found.has(identity)) found.set(identity, file)
    }
  }
  if (found.size > 0) return [...found.values()]
  throw new PlaygroundError(
    'bad-input',
    paths.some(isTapeName)
      ? 'A tape is no journey: name the journey beside it.'
      : 'No journey was found.',
    {
      hint: 'Folders are searched for test.json, *.test.json and tests/*.json. The examples command writes some.',
    },
  )
}
