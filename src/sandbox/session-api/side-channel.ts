import { Hono } from 'hono'
import { stringify } from 'lossless-json'
import { sleep } from '#core/base/sleep.ts'
import { eventStream } from '../http/event-stream.ts'
import { json } from '../http/json.ts'
import type { Backend } from './backend.ts'
import { readCount } from './read-request.ts'

/** Hosted backends flush on a tick too, so a frame can come after the turn that caused it. */
const tickMs = 500
const ticksPerKeepAlive = 30

/** Titles, asynchronous tools and the client's own callbacks. Text never comes this way. */
export function sideChannel({ dialect, sessions, idOf, loaded }: Backend) {
  function eventsOf(id: string) {
    const transcript = sessions.get(id)?.transcript
    transcript?.catchUp()
    return transcript?.side ?? []
  }

  return new Hono()
    .get(`${dialect.paths.chat}/updates`, (c) => {
      const id = idOf(c)
      const lastSeen = dialect.replays ? Number(c.req.header('Last-Event-ID')) : Number.NaN
      const { length } = eventsOf(id)
      // A replay overlaps by one frame, which the client has to drop.
      let sent =
        Number.isInteger(lastSeen) && lastSeen > 0 ? Math.min(lastSeen - 1, length) : length
      return eventStream(c, async (stream) => {
        for (let tick = 0; !stream.left.aborted; tick++) {
          if (tick % ticksPerKeepAlive === 0) await stream.write(':\n\n')
          for (const event of eventsOf(id).slice(sent)) {
            sent += 1
            const data = `${stringify({ ...event, [dialect.idField]: id })}`
            await stream.send({ data, ...(dialect.replays && { id: `${sent}` }) })
          }
          await sleep(tickMs)
        }
      })
    })
    .get(`${dialect.paths.chat}/events`, (c) => {
      const events = eventsOf(loaded(c).thread.id)
      const latest = events.slice(Math.max(0, events.length - readCount(c, 'count')))
      return json(
        c,
        latest.map((event) => ({ AsyncCallback: event })),
      )
    })
}
