import { gzipSync } from 'node:zlib'
import { expect } from '@playwright/test'
import { composer, openApp } from './chat.ts'
import { button } from './drive.ts'

/**
 * Opens an App, and waits until the page is usable and its network is quiet. The function that it
 * returns weighs every script fetched so far, in gzipped kB.
 */
export async function watchFirstLoad(page) {
  const scripts = []
  page.on('response', (response) => {
    if (new URL(response.url()).pathname.endsWith('.js')) scripts.push(response.body())
  })
  await openApp(page, 'treasury')
  await expect(composer(page)).toBeEditable()
  await expect(button(page, 'Show the payroll')).toBeVisible()
  await page.waitForLoadState('networkidle')
  return async () =>
    (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000
}
