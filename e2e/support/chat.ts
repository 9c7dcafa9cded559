import { expect } from '@playwright/test'
import { button, say, transcript } from './drive.ts'

export const composer = (page) => page.getByRole('textbox', { name: 'Message' })

export const threadLinks = (page) =>
  page.getByRole('navigation', { name: 'Threads' }).getByRole('link')

export const openApp = (page, app, backend = '') =>
  page.goto(`/?${new URLSearchParams({ app, ...(backend && { backend }) })}`)

/** Waits until the turn has ended, and each text is in the transcript exactly once. */
export async function expectAnswered(page, ...texts) {
  for (const text of texts) await expect(transcript(page)).toContainText(text)
  await expect(button(page, 'Stop')).toBeHidden()
  for (const text of texts) await expect(transcript(page).getByText(text)).toHaveCount(1)
}

export async function ask(page, prompt, answer) {
  await say(page, prompt)
  await expectAnswered(page, answer)
}

/** Starts a slow turn, and returns a function that streams its live text, so the test sets the pace. */
export async function startLiveReply(page, proxy) {
  await openApp(page, 'faults', proxy.url)
  const answered = page.waitForResponse('**/v1/agent/chat')
  await say(page, 'Take a slow turn of 120 s')
  const { started_turn_id: turn_id } = await (await answered).json()
  await expect(transcript(page)).toContainText("I'll be silent")
  await expect.poll(proxy.openStreams).toBe(1)
  let revision = 1000
  let content = ''
  return (more) => {
    content += more
    const message = { message_key: 'live', sender: 'agent', content }
    proxy.injectFrame(`data: ${JSON.stringify({ turn_id, revision: revision++, message })}`)
  }
}
