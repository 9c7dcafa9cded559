import * as z from 'zod/mini'
import { digest } from '../../base/digest.ts'
import { isTemporary, toPlaygroundError } from '../../base/errors.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { asText, parseIfText, stringifyJson, tryParseJson } from '../../base/json.ts'
import { idSchema, lenient } from '../../base/schemas.ts'
import { sleep } from '../../base/sleep.ts'
import type { ThreadEvent } from '../../thread/events.ts'
import type { Follower } from '../../thread/session.ts'
import { readToolResult } from '../host-tools.ts'
import type { Http } from '../http.ts'
import { readSse, skippedFrame, skippedFrameEvent } from '../read-sse.ts'
import { glanceMs, mayStream, whileStreaming } from '../while-streaming.ts'
import { idlePauseMs } from './poll-snapshots.ts'
import type { SnapshotReader } from './snapshot-reader.ts'

const text = lenient(z.string())
const id = lenient(idSchema)

const updateSchema = z.object({
  type: z.string(),
  id,
  call_id: id,
  agent_id: id,
  tool_name: text,
  label: text,
  message: text,
  status: text,
  text,
  result: z.optional(z.unknown()),
  payload: z.optional(z.unknown()),
})

function readUpdate(data: string, reader: SnapshotReader): ThreadEvent[] {
  const update = updateSchema.safeParse(tryParseJson(data)).data
  if (!update) return []
  const { type, tool_name: name, result } = update
  const call = update.call_id ?? update.id
  const stamp = { id: `update:${digest(data)}`, turnId: reader.transcript.turns.at(-1)?.id }
  const task = {
    type: 'task',
    ...stamp,
    key: `task:${call}:${update.agent_id}`,
    parent: `tool:${call}`,
  } as const
  switch (type) {
    // A tool's message carries no call id here, so its later results show as a call of their own.
    case 'tool_update':
    case 'tool_complete': {
      const parsed = parseIfText(result)
      const facts =
        type === 'tool_update'
          ? { status: 'running' as const }
          : readToolResult(name, parsed ?? result)
      const body = asText(result)
      return [
        {
          type: 'tool',
          ...stamp,
          key: `tool:${call}`,
          name,
          label: 'Asynchronous result',
          isSequel: true,
          result: body,
          ...facts,
        },
      ]
    }
    case 'task_started':
      return [{ ...task, label: update.label, status: 'running' }]
    case 'task_activity':
      return [
        {
          type: 'note',
          ...stamp,
          key: stamp.id,
          parent: task.key,
          text: update.text ?? name ?? '',
        },
      ]
    case 'task_completed':
      return [
        {
          ...task,
          status: update.status === 'completed' ? 'done' : 'failed',
          summary: update.message,
        },
      ]
    case 'system_notice':
      return reader.readSystemEvent({ SystemNotice: update.message })
    default:
      // Titles come with each snapshot too, and our own callbacks are sent back here.
      return reader.readSystemEvent({ InlineCall: update })
  }
}

interface Options {
  http: Http
  /** The prefix of the stream and of the list of events. */
  prefix: string
  reader: SnapshotReader
  /** Something has happened that the next snapshots may show. */
  onStir(): void
}

const listSchema = z.array(z.unknown())
const catchUpCount = 100

/** The same update, whether it came on the stream or in the list. */
const identify = (data: string) => digest(updateSchema.safeParse(tryParseJson(data)).data ?? data)

/** Follows asynchronous tools and notices. Chat works without it, so it never fails the link. */
export async function followSideChannel(options: Options, follower: Follower) {
  const { http, prefix, reader, onStir } = options
  const { signal, onPage } = follower
  /** Absent until we know where the list stood, since what it held before is not news. */
  let last: string | undefined
  let pause = 500
  let wasHeard = false
  let hasList = true

  function deliver(data: string) {
    last = identify(data)
    onPage({ events: readUpdate(data, reader) })
    onStir()
  }

  async function stream(signal: AbortSignal) {
    const headers = { Accept: 'text/event-stream' }
    const path = `${prefix}/updates`
    const { body } = await http.open({ path, headers, signal, timeoutMs: Infinity })
    wasHeard = true
    for await (const frames of body ? readSse(body) : []) {
      pause = 250
      for (const frame of frames) {
        if (frame !== skippedFrame) deliver(frame.data)
        else onPage({ events: [skippedFrameEvent(reader.transcript.turns.at(-1)?.id)] })
      }
    }
  }

  async function list(count: number) {
    const request = { path: `${prefix}/events`, query: { count: `${count}` }, signal }
    return (await http.json(request, listSchema)).map((event) => {
      const { AsyncCallback, SystemNotice: message } = fieldsOf(event)
      return stringifyJson(AsyncCallback ?? { type: 'system_notice', message })
    })
  }

  /** Resolves to how much had to be read to learn whether there is news. */
  async function catchUp() {
    const [newest = ''] = await list(1)
    wasHeard = true
    pause = 250
    last ??= identify(newest)
    if (identify(newest) !== last) {
      const updates = await list(catchUpCount)
      updates.slice(updates.map(identify).lastIndexOf(last) + 1).forEach(deliver)
    }
    return newest.length
  }

  async function poll() {
    const dueAt = Date.now() + idlePauseMs(await catchUp())
    while (!signal.aborted && !mayStream(follower) && Date.now() < dueAt) {
      await sleep(glanceMs, signal)
    }
    // The stream starts from now.
    if (!signal.aborted && mayStream(follower)) await catchUp()
  }

  for (; !signal.aborted; pause = Math.min(2 * pause, 10_000)) {
    const streams = mayStream(follower)
    try {
      if (streams) await whileStreaming(follower, stream)
      else await (hasList ? poll() : stream(signal))
    } catch (error) {
      // A snapshot tells whether the backend has gone.
      if (wasHeard) onStir()
      wasHeard = false
      if (toPlaygroundError(error).answer && !isTemporary(error)) {
        if (streams || !hasList) return
        // With no list to read, only the stream keeps events from being lost.
        hasList = false
      }
    }
    if (mayStream(follower) === streams) await sleep(pause, signal)
  }
}
