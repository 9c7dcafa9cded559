import { hasCode, isTemporary, PlaygroundError, toPlaygroundError } from '../../base/errors.ts'
import { tryParseJson } from '../../base/json.ts'
import { backoffMs, sleep } from '../../base/sleep.ts'
import type { Follower } from '../../thread/session.ts'
import { type Http, unreachable } from '../http.ts'
import { notAnApi } from '../http-error.ts'
import { rawEvent } from '../raw-event.ts'
import { readSse, skippedFrame, skippedFrameEvent } from '../read-sse.ts'
import { glanceMs, mayStream, whileStreaming } from '../while-streaming.ts'
import type { Pace } from './pace.ts'
import { type EventPage, type pageSchema, readLiveText } from './read-page.ts'

const longPollMs = 20_000
/** A page can hold megabytes of tool results. */
const pageTimeoutMs = 20_000
/** How long to long-poll after a stream let us down, before a stream gets another chance. */
const distrustMs = 60_000
const recoveryMs = 1000
/** Keeps a backend that answers or closes at once from being asked in a tight loop. */
const minimumRoundMs = 250

interface Options {
  http: Http
  url: string
  sessionId: string
  schema: ReturnType<typeof pageSchema>
  pace: Pace
  silenceMs?: number
}

/** Reads a session by stream where that works, by long-poll where not, or else by short polls. */
export async function follow(
  { http, url, sessionId, schema, pace, silenceMs = 10_000 }: Options,
  follower: Follower,
) {
  const path = `/v1/agent/chat/${encodeURIComponent(sessionId)}`
  let fromStart = false
  let pollUntil = 0
  let failures = 0
  const cursor = () => (fromStart ? undefined : follower.cursor())

  function deliver(page: EventPage) {
    fromStart = false
    failures = 0
    pace.note(page)
    follower.onPage(page)
  }

  /** Returns whether there was anything new. */
  async function poll(waitMs: number, signal: AbortSignal): Promise<boolean> {
    let foundEvents = false
    for (let hasMore = true; hasMore; ) {
      const before = cursor()
      const query: Record<string, string | undefined> = {
        cursor: before,
        wait: String(foundEvents ? 0 : waitMs),
      }
      const page = await http.json(
        { path, query, signal, timeoutMs: waitMs + pageTimeoutMs },
        schema,
      )
      deliver(page)
      foundEvents ||= page.events.some((event) => event.id !== undefined)
      hasMore = page.hasMore && page.cursor !== before
    }
    return foundEvents
  }

  async function readStream(signal: AbortSignal, onSound: () => void) {
    const response = await http.open({
      path: `${path}/stream`,
      query: { cursor: cursor() },
      headers: { Accept: 'text/event-stream' },
      signal,
      timeoutMs: Infinity,
    })
    const isStream = response.headers.get('Content-Type')?.includes('text/event-stream')
    if (!isStream || !response.body) throw notAnApi()
    follower.onLink({ state: 'live' })
    for await (const frames of readSse(response.body)) {
      onSound()
      for (const frame of frames) {
        if (frame === skippedFrame) follower.onPage({ events: [skippedFrameEvent(cursor())] })
        const { event = 'message', data } = frame
        if (event === 'resync') {
          fromStart = true
          return
        }
        if (event === 'message') {
          const liveText = readLiveText(tryParseJson(data))
          if (liveText) follower.onLiveText(liveText)
        } else if (event === 'page') {
          const page = schema.safeParse(tryParseJson(data)).data
          if (page) deliver(page)
          else {
            // The next page's cursor would skip what this one held, so that is fetched first.
            follower.onPage({ events: [rawEvent('page', data, true)] })
            await poll(0, signal)
            return
          }
        }
      }
    }
  }

  /** Resolves when a silent stream turns out to be hiding events. A quiet thread hides none. */
  async function watchSilence(signal: AbortSignal, lastSound: () => number) {
    let checkedAt = 0
    while (!signal.aborted) {
      const quietFor = Date.now() - Math.max(lastSound(), checkedAt)
      if (quietFor < silenceMs) await sleep(silenceMs - quietFor, signal)
      else {
        checkedAt = Date.now()
        if ((await poll(0, signal)) && lastSound() < checkedAt) {
          pollUntil = Date.now() + distrustMs
          return
        }
      }
    }
  }

  async function stream(signal: AbortSignal) {
    let soundAt = Date.now()
    const reading = readStream(signal, () => {
      soundAt = Date.now()
    }).catch((error) => {
      if (hasCode(error, 'no-route')) pollUntil = Infinity
      else if (hasCode(error, 'not-an-api')) pollUntil = Date.now() + distrustMs
      else throw error instanceof PlaygroundError ? error : unreachable(url, error)
    })
    await Promise.race([reading, watchSilence(signal, () => soundAt)])
  }

  async function pollBriefly() {
    await poll(0, follower.signal)
    follower.onLink({ state: 'polling' })
    const readAt = Date.now()
    while (!follower.signal.aborted && !mayStream(follower) && Date.now() - readAt < pace.pauseMs) {
      await sleep(glanceMs, follower.signal)
    }
  }

  while (!follower.signal.aborted) {
    const startedAt = Date.now()
    try {
      if (!mayStream(follower)) await pollBriefly()
      else if (startedAt < pollUntil) {
        if (failures === 0) follower.onLink({ state: 'polling' })
        await whileStreaming(follower, (signal) => poll(failures === 0 ? longPollMs : 0, signal))
      } else await whileStreaming(follower, stream)
    } catch (caught) {
      if (follower.signal.aborted) return
      const error = toPlaygroundError(caught)
      if (error.code === 'bad-cursor' && cursor() !== undefined) fromStart = true
      else if (!isTemporary(error)) throw error
      else {
        failures += 1
        follower.onLink({ state: 'reconnecting', error })
        const pause = Math.max(error.retryAfterMs ?? 0, backoffMs(failures))
        // To a browser, a missing stream route with no CORS headers looks like a backend that is
        // down. So after a second failure in a row, the next round polls.
        if (failures > 1) pollUntil = Math.max(pollUntil, Date.now() + pause + recoveryMs)
        await sleep(pause, follower.signal)
      }
    }
    await sleep(startedAt + minimumRoundMs - Date.now(), follower.signal)
  }
}
