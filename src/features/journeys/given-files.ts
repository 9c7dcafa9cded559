import { isTapeName } from '#core/base/tapes.ts'

export interface GivenFile {
  file: File
  /** With its folders, where a folder was given. A browser tells no more than that. */
  path: string
}

const isSkipped = (path: string) => /\/(node_modules|target|\.git)(\/|$)/.test(path)

/** A file that was given by itself is opened whatever its name. */
const isWanted = (path: string) =>
  !path.includes('/') ||
  (/([/.]test|(^|\/)tests\/[^/]+)\.json$/.test(path) && !isSkipped(path) && !isTapeName(path))

export function filesPicked(files: Iterable<File>): GivenFile[] {
  return [...files]
    .map((file) => ({ file, path: file.webkitRelativePath || file.name }))
    .filter(({ path }) => isWanted(path))
}

async function filesUnder(entry: FileSystemEntry): Promise<GivenFile[]> {
  const path = entry.fullPath.slice(1)
  if (entry.isFile) {
    if (!isWanted(path)) return []
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends))
    return [{ file, path }]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: GivenFile[] = []
  // A folder is read a page at a time.
  while (!isSkipped(path)) {
    const page = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends))
    if (page.length === 0) break
    found.push(...(await Promise.all(page.map(filesUnder))).flat())
  }
  return found
}

/** What was dropped or pasted. Absent if that is neither files nor text. */
export function filesIn(transfer: DataTransfer): GivenFile[] | Promise<GivenFile[]> | undefined {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? [])
  if (entries.some(({ isDirectory }) => isDirectory))
    return Promise.all(entries.map(filesUnder)).then((found) => found.flat())
  if (transfer.files.length > 0) return filesPicked(transfer.files)
  const text = transfer.getData('text/plain')
  return text.trim() ? filesPicked([new File([text], 'Pasted journey')]) : undefined
}
