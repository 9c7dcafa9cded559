import { readFile } from 'node:fs/promises'
import { button } from './drive.ts'

/** Presses a button, and returns the text of the file that it saves. */
export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()])
  return readFile(await file.path(), 'utf8')
}
