import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect } from '@playwright/test'
import { test } from './support/fixtures.ts'

// Each test is marked as failing only after its own assertions, so the guard alone can fail it.
test.describe('the guards fail a test for', () => {
  const caught = (guards, pattern) =>
    expect.poll(guards.problems).toContainEqual(expect.stringMatching(pattern))

  test('a request off loopback, and block it', async ({ page, guards }) => {
    const received = []
    const server = createServer((request, response) =>
      response.end(String(received.push(request.url))),
    )
    await once(server.listen(0, '127.0.0.1').unref(), 'listening')
    guards.allowErrors(/./)
    // Left to itself, the browser would resolve this name to the server above.
    await expect(page.goto(`http://outside.localhost:${server.address().port}`)).rejects.toThrow(
      /NAME_NOT_RESOLVED/,
    )
    server.close()
    await caught(guards, /^Request off loopback: http:\/\/outside\.localhost/)
    expect(received).toEqual([])
    test.fail()
  })

  test('a console error that it did not allow', async ({ page, guards }) => {
    guards.allowErrors(/foreseen/)
    await page.evaluate(() => ['foreseen', 'surprise'].map((text) => console.error(text)))
    await expect.poll(guards.problems).toEqual([expect.stringMatching(/^Console error: surprise/)])
    test.fail()
  })

  test('an uncaught error', async ({ page, guards }) => {
    await page.setContent('<script>throw new Error("surprise")</script>')
    await caught(guards, /^Page error: surprise/)
    test.fail()
  })

  test('a CSP violation', async ({ page, guards }) => {
    guards.allowErrors(/./)
    await page.goto('/')
    await page.evaluate(() => {
      document.head.append(Object.assign(document.createElement('script'), { text: '1' }))
    })
    await caught(guards, /^CSP violation: script-src-elem inline/)
    test.fail()
  })
})
