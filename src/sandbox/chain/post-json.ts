import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'

/** Sends JSON, and resolves to the answer's text. */
export type Post = (body: string) => Promise<string>

const agent = new Agent({ keepAlive: true })
const headers = { 'Content-Type': 'application/json' }

/** A journey asks its chain about a hundred times, and `fetch` costs several times this for each. */
export function postJson(url: string, timeout: number): Post {
  return (body) =>
    new Promise((resolve, reject) => {
      const sent = request(url, { method: 'POST', agent, headers, timeout }, (answer) =>
        resolve(text(answer)),
      )
      sent.on('timeout', () => sent.destroy(new Error('The chain took too long to answer.')))
      sent.on('error', reject).end(body)
    })
}
