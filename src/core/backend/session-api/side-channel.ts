import * as z from 'zod/mini'
import { digest } from '../../digest.ts'
import { isTemporary, toPlaygroundError } from '../../errors.ts'
import { asText, parseIfText, tryParseJson } from '../../json.ts'
import { idSchema, lenient } from '../../schemas.ts'
import { sleep } from '../../sleep.ts'
import type { ThreadEvent } from '../../thread/events.ts'
import type { Follower } from '../backend.ts'
import { readToolResult } from '../host-tools.ts'
import type { Http } from '../http.ts'
import { readSse, skippedFrame, skippedFrameEvent } from '../read-sse.ts'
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
        type === 'tool_update' ? { status: 'running' as const } : readToolResult(name, parsed)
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

interface Options extends Pick<Follower, 'signal' | 'onPage'> {
  http: Http
  path: string
  reader: SnapshotReader
}

/** Follows asynchronous tools and notices. Chat works without it, so it never fails the link. */
export async function followSideChannel({ http, path, reader, signal, onPage }: Options) {
  for (let pause = 500; !signal.aborted; pause = Math.min(2 * pause, 10_000)) {
    try {
      const { body } = await http.open({
        path,
        headers: { Accept: 'text/event-stream' },
        signal,
        timeoutMs: Infinity,
      })
      for await (const frames of body ? readSse(body) : []) {
        pause = 250
        const events = frames.flatMap((frame) =>
          frame === skippedFrame
            ? skippedFrameEvent(reader.transcript.turns.at(-1)?.id)
            : readUpdate(frame.data, reader),
        )
        onPage({ events })
      }
    } catch (error) {
      if (toPlaygroundError(error).answer && !isTemporary(error)) return
    }
    await sleep(pause, signal)
  }
}
