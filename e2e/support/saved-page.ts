import { pathToFileURL } from 'node:url'
import { test } from '@playwright/test'
import { button } from './drive.ts'

/** Presses Save as web page, and returns where the file is on disk. */
export async function saveWebPage(page) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Save as web page').click(),
  ])
  const path = test.info().outputPath(file.suggestedFilename())
  await file.saveAs(path)
  return path
}

export const openFile = (page, path) => page.goto(pathToFileURL(path).href)

/** Saves the recording on screen, and opens the file in its place, at its end. */
export async function saveAndSkipToEnd(page) {
  await openFile(page, await saveWebPage(page))
  await page.getByLabel('Position').press('End')
}
