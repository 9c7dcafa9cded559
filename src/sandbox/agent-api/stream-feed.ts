import type { HttpBindings } from '@hono/node-server'
import type { Context } from 'hono'
import { stringify } from 'lossless-json'
import { sleep } from '#core/base/sleep.ts'
import type { LiveText } from '../engine/thread.ts'
import { eventStream } from '../http/event-stream.ts'
import type { Feed } from './feed.ts'

const keepAliveMs = 3000
const lifetimeMs = 300_000

function liveText({ turnId, revision, key, text }: LiveText) {
  const message = { message_key: key, sender: 'agent', content: text, is_streaming: true }
  return { turn_id: turnId, revision, message }
}

/** Streams pages and live text until the reader leaves, signs out or meets a disruption. */
export function streamFeed(c: Context, feed: Feed, isSignedIn: () => boolean) {
  const { thread } = feed
  const closesAt = Date.now() + lifetimeMs
  let position = feed.seek(c.req.query('cursor'))
  let sentCommits: string | undefined
  let sentLiveText: LiveText | undefined

  return eventStream(c, async (stream) => {
    const send = (event: string, data: object) => stream.send({ event, data: `${stringify(data)}` })

    while (!stream.left.aborted && !thread.closed && isSignedIn() && Date.now() < closesAt) {
      const disruption = feed.takeDisruption(position)
      if (disruption === 'expire-cursors') return
      if (disruption === 'resync') return void (await send('resync', {}))
      if (disruption === 'garble') await stream.write('event: page\ndata: {"events":[{"ty\n\n')
      if (disruption === 'drop') {
        await sleep(50) // Lets the page before it leave the socket.
        return void (c.env as HttpBindings).outgoing.destroy()
      }

      if (position < feed.log.length || sentCommits !== feed.commitsStamp()) {
        const { page, next } = feed.read(position, sentCommits)
        position = next
        sentCommits = feed.commitsStamp()
        await send('page', page)
      } else if (thread.liveText && thread.liveText !== sentLiveText) {
        sentLiveText = thread.liveText
        await send('message', liveText(sentLiveText))
      } else if (!(await thread.nextChange(keepAliveMs))) {
        await stream.write(': keep-alive\n\n')
      }
    }
  })
}
