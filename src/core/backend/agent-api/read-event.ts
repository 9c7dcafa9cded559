import * as z from 'zod/mini'
import { messageOf } from '../../base/errors.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { asText, parseIfText, stringifyJson } from '../../base/json.ts'
import { idSchema, lenient, maybe } from '../../base/schemas.ts'
import type { ThreadEvent, ToolCall } from '../../thread/events.ts'
import { hostToolRole, readToolResult } from '../host-tools.ts'
import { rawEvent } from '../raw-event.ts'
import { unwrapResult } from '../route-hints.ts'
import { actionSchema, readAction } from './read-action.ts'
import { commitViewSchema, readCommit } from './read-commit.ts'
import { readStaging } from './read-staging.ts'

const text = maybe(z.string())
const json = z.optional(z.unknown())
const continuationPrefix = 'broadcast-terminal:'

const envelopeSchema = z.object({
  type: z.string(),
  event_id: idSchema,
  turn_id: text,
  occurred_at: lenient(z.number()),
})
type Envelope = z.infer<typeof envelopeSchema>

/** Some backends count in seconds and some in milliseconds. */
export function toMilliseconds(timestamp: number): number {
  return timestamp < 1e12 ? timestamp * 1000 : timestamp
}

export function readCommitEvent(wire: unknown, turnId?: string): ThreadEvent {
  const view = commitViewSchema.safeParse(wire).data
  return view
    ? { type: 'step', step: { ...readCommit(view), turnId } }
    : rawEvent('commit', stringifyJson(wire), true)
}

function reader<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  read: (event: z.infer<z.ZodMiniObject<Shape>>, envelope: Envelope) => ThreadEvent[],
) {
  const schema = z.object(shape)
  return (wire: unknown, envelope: Envelope) => {
    const parsed = schema.safeParse(wire)
    return parsed.success ? read(parsed.data, envelope) : undefined
  }
}

function toolEvents(
  call: Pick<ToolCall, 'key' | 'name' | 'label' | 'parent'>,
  { args, result, turnId }: { args?: unknown; result: unknown; turnId: string | undefined },
): ThreadEvent[] {
  const parsed = parseIfText(result)
  const parsedArgs = parseIfText(args)
  const name = call.name ?? (hostToolRole(call.label) && call.label)
  const facts = readToolResult(name, parsed ?? result)
  const tool: ToolCall = {
    type: 'tool',
    ...call,
    name,
    args: args === undefined || args === null ? undefined : asText(args),
    result: asText(result),
    ...facts,
  }
  if (facts.status === 'failed') return [tool]

  const value = unwrapResult(parsed)
  // Only the host's own tools speak for Commits. Any App tool could return look-alikes.
  const asksWallet = facts.role === 'commit' || facts.role === 'sign'
  const commits = asksWallet && Array.isArray(value.commits) ? value.commits : []
  return [
    tool,
    ...readStaging(name, parsedArgs, value),
    ...commits.map((commit) => readCommitEvent(commit, turnId)),
  ]
}

const asyncToolShape = { id: idSchema, call_id: text, tool_name: text, result: json }
const taskShape = { call_id: z.string(), agent_id: idSchema }

function task({ call_id, agent_id }: { call_id: string; agent_id: string }) {
  return { type: 'task', key: `task:${call_id}:${agent_id}`, parent: `tool:${call_id}` } as const
}

function note(text: string, { event_id }: Envelope): ThreadEvent[] {
  return [{ type: 'note', key: `note:${event_id}`, text }]
}

const turnStates = {
  processing: 'running',
  awaiting_action: 'waiting',
  complete: 'complete',
  interrupted: 'interrupted',
  failed: 'failed',
} as const

const readers = new Map(
  Object.entries({
    message: reader(
      {
        sender: z.enum(['user', 'agent', 'system', 'notice']),
        content: z.string(),
        message_key: text,
        is_streaming: maybe(z.boolean()),
        tool_name: text,
        tool_call_id: text,
        tool_arguments: json,
        tool_result: maybe(z.tuple([z.string(), z.string()])),
      },
      (event, { event_id, turn_id }) => {
        const key = event.message_key ?? event_id
        if (event.tool_result) {
          const [label, result] = event.tool_result
          const call = { key: `tool:${event.tool_call_id ?? key}`, name: event.tool_name, label }
          return toolEvents(call, { args: event.tool_arguments, result, turnId: turn_id })
        }
        const { sender, content, is_streaming: streaming } = event
        const endsDrafts = key === `${turn_id}:response`
        return [{ type: 'message', key, sender, text: content, streaming, endsDrafts }]
      },
    ),
    turn_state_changed: reader(
      { turn_id: text, state: z.enum(Object.keys(turnStates) as [keyof typeof turnStates]) },
      ({ turn_id, state }) => {
        // Old history names no turns, so there is none for the state to belong to.
        if (turn_id === undefined) return []
        const isContinuation = turn_id.startsWith(continuationPrefix)
        const cause = isContinuation ? turn_id.slice(continuationPrefix.length) : undefined
        return [{ type: 'turn', turnId: turn_id, state: turnStates[state], cause }]
      },
    ),
    tool_update: reader(asyncToolShape, ({ id, call_id, tool_name: name, result }) => [
      {
        type: 'tool',
        key: `tool:${call_id ?? id}`,
        name,
        result: asText(result),
        status: 'running',
      },
    ]),
    tool_complete: reader(asyncToolShape, ({ id, call_id, tool_name: name, result }, envelope) =>
      toolEvents({ key: `tool:${call_id ?? id}`, name }, { result, turnId: envelope.turn_id }),
    ),
    task_started: reader({ ...taskShape, label: text, app: text, toolset: text }, (event) => [
      { ...task(event), label: event.label, app: event.app ?? event.toolset, status: 'running' },
    ]),
    task_phase: reader({ ...taskShape, phase: z.string() }, (event) => [
      { ...task(event), phase: event.phase, status: 'running' },
    ]),
    task_activity: reader(
      { ...taskShape, text, tool_name: text, args: json, result_preview: text },
      (event, { event_id, turn_id }) => {
        const child = { key: `activity:${event_id}`, parent: task(event).key }
        if (!event.tool_name) return [{ type: 'note', ...child, text: event.text ?? '' }]
        return toolEvents(
          { ...child, name: event.tool_name },
          { args: event.args, result: event.result_preview ?? '', turnId: turn_id },
        )
      },
    ),
    task_completed: reader({ ...taskShape, status: z.string(), message: text }, (event) => [
      {
        ...task(event),
        status: event.status === 'completed' ? 'done' : 'failed',
        phase: event.status,
        summary: event.message,
      },
    ]),
    action: reader(actionSchema.shape, (action, { turn_id: turnId }) =>
      readAction(action).map((step) => ({ type: 'step', step: { ...step, turnId } })),
    ),
    title_changed: reader({ title: text }, ({ title }) =>
      title ? [{ type: 'title', title }] : [],
    ),
    error: reader({ message: z.string() }, ({ message }, { event_id }) => [
      { type: 'message', key: event_id, sender: 'error', text: message },
    ]),
    branch: reader(
      {
        user_message_key: text,
        content: text,
        removed_message_keys: z.array(z.string()),
        removed_turn_ids: z.array(z.string()),
      },
      ({ user_message_key: key, content, removed_message_keys, removed_turn_ids }) => [
        {
          type: 'remove',
          keys: removed_message_keys.filter((removed) => removed !== key),
          turnIds: removed_turn_ids,
        },
        ...(key && content
          ? [{ type: 'message', key, sender: 'user', text: content } as const]
          : []),
      ],
    ),
    context_compacting: reader({}, (_, envelope) => note('Shortening the context', envelope)),
    context_compacted: reader({}, (_, envelope) => note('The context was shortened', envelope)),
    tool_output_trimmed: reader({ tool: z.string() }, ({ tool }, envelope) =>
      note(`The model saw only part of the result of ${tool}`, envelope),
    ),
  }),
)

function readOrKeepRaw(wire: unknown): ThreadEvent[] {
  const envelope = envelopeSchema.safeParse(wire).data
  if (!envelope) {
    const { type } = fieldsOf(wire)
    return [rawEvent(typeof type === 'string' ? type : 'event', stringifyJson(wire), true)]
  }
  const read = readers.get(envelope.type)
  const events = read?.(wire, envelope) ?? [rawEvent(envelope.type, stringifyJson(wire), !!read)]
  const at = envelope.occurred_at && toMilliseconds(envelope.occurred_at)
  return events.map(
    (event, index) =>
      ({
        turnId: envelope.turn_id,
        ...event,
        at,
        // An Action may come again under the same id with a higher revision.
        id: envelope.type === 'action' ? undefined : `${envelope.event_id}#${index}`,
      }) as ThreadEvent,
  )
}

/** One wire event as thread events. What cannot be read is kept raw, and never throws. */
export function readEvent(wire: unknown): ThreadEvent[] {
  try {
    return readOrKeepRaw(wire)
  } catch (error) {
    // JSON can be nested too deeply to write out again. That must not cost the rest of the page.
    const eventId = idSchema.safeParse(fieldsOf(wire).event_id).data
    return [rawEvent('event', `Event ${eventId} cannot be shown: ${messageOf(error)}`, true)]
  }
}
