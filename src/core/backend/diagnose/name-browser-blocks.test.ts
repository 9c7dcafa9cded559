import { expect, test } from 'vitest'
import { detectProtocol } from '../detect-protocol.ts'
import { checkNetwork } from './check-network.ts'
import { nameBrowserBlocks } from './name-browser-blocks.ts'

const webKit = 'AppleWebKit/605.1.15 (KHTML, like Gecko)'
const safari = `Mozilla/5.0 (Macintosh) ${webKit} Version/17.4 Safari/605.1.15`
const chromeOnIphone = `Mozilla/5.0 (iPhone) ${webKit} CriOS/130.0 Mobile/15E148 Safari/604.1`
const chrome = 'Mozilla/5.0 (X11) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0 Safari/537.36'
const firefox = 'Mozilla/5.0 (X11; rv:140.0) Gecko/20100101 Firefox/140.0'

/** What connecting and Check connection each say when every request fails with `cause`. */
async function said(userAgent, pageOrigin, url, cause = new TypeError('Load failed')) {
  const fetch = nameBrowserBlocks(() => Promise.reject(cause), { pageOrigin, userAgent })
  const connecting = await detectProtocol(url, fetch).catch((error) => error)
  const { reach } = await checkNetwork({ url, pageOrigin, fetch })
  return [connecting.message, reach.error.message]
}

test.for([
  [safari, 'This browser blocks an HTTPS page from calling http://localhost:8080.'],
  [chromeOnIphone, 'This browser blocks an HTTPS page from calling http://localhost:8080.'],
  [chrome, 'This page could not reach localhost:8080, and the browser may have blocked it.'],
  [firefox, 'This page could not reach localhost:8080, and the browser may have blocked it.'],
])('an HTTPS page in %s does not blame a local backend', async ([userAgent, message]) => {
  const messages = await said(userAgent, 'https://page.test', 'http://localhost:8080')
  expect(messages).toEqual([message, message])
})

test.for([
  ['http://localhost:5173', 'http://localhost:8080'],
  ['https://page.test', 'https://localhost:8080'],
  ['https://page.test', 'http://localhost:8080', new DOMException('Too slow', 'TimeoutError')],
])('the browser is not blamed when %s calls %s (%s)', async (call) => {
  for (const message of await said(safari, ...call)) expect(message).toContain('answer')
})
