import type { HttpBindings } from '@hono/node-server'
import type { Context } from 'hono'
import { stringify } from 'lossless-json'
import { sleep } from '#core/base/sleep.ts'
import { framePauseMs } from '#core/base/whole-text-pace.ts'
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
  let pausedUntil = 0

  return eventStream(c, async (stream) => {
    let keepAliveAt = Date.now() + keepAliveMs
    const wrote = () => {
      keepAliveAt = Date.now() + keepAliveMs
    }
    const send = (event: string, data: object) =>
      stream.send({ event, data: `${stringify(data)}` }).then(wrote)

    while (!stream.left.aborted && !thread.closed && isSignedIn() && Date.now() < closesAt) {
      const disruption = feed.takeDisruption(position)
      if (disruption === 'expire-cursors') return
      if (disruption === 'resync') return void (await send('resync', {}))
      if (disruption === 'garble') await stream.write('event: page\ndata: {"events":[{"ty\n\n')
      if (disruption === 'drop') {
        await sleep(50) // Lets the page before it leave the socket.
        return void (c.env as HttpBindings).outgoing.destroy()
      }

      const unsent = thread.liveText === sentLiveText ? undefined : thread.liveText
      const pauseMs = unsent && unsent.key === sentLiveText?.key ? pausedUntil - Date.now() : 0
      if (position < feed.log.length || sentCommits !== feed.commitsStamp()) {
        const { page, next } = feed.read(position, sentCommits)
        position = next
        sentCommits = feed.commitsStamp()
        await send('page', page)
      } else if (unsent && pauseMs <= 0) {
        sentLiveText = unsent
        pausedUntil = Date.now() + framePauseMs(unsent.text.length)
        await send('message', liveText(unsent))
      } else if (Date.now() >= keepAliveAt) {
        await stream.write(': keep-alive\n\n').then(wrote)
      } else {
        await thread.nextChange(Math.min(keepAliveAt - Date.now(), pauseMs || keepAliveMs))
      }
    }
  })
}
