import { stringify } from 'lossless-json'
import type { ToolCall } from '../engine/thread.ts'
import type { WireEntry } from './action-log.ts'
import { commitViews, stepStatus } from './commit-view.ts'
import type { Generation } from './generations.ts'
import { messageCommitCall, messageCommitView } from './message-commit-view.ts'

const payloadOf = (result: unknown) => (typeof result === 'string' ? result : stringify(result))
const task = (callId: string) => ({ call_id: callId, agent_id: `agent_${callId}` })

function toolMessage(turnId: string, callId: string, call: ToolCall, result: unknown) {
  return {
    type: 'message',
    sender: 'agent',
    content: '',
    message_key: `${turnId}:tool:${callId}`,
    is_streaming: false,
    tool_name: call.name,
    tool_call_id: callId,
    tool_arguments: call.args,
    tool_result: [call.label, payloadOf(result)],
  }
}

function fieldsOf(entry: WireEntry, { target }: Generation): object | undefined {
  switch (entry.kind) {
    case 'action':
      return entry.fields
    case 'turn':
      return { type: 'turn_state_changed', state: entry.state }
    case 'text': {
      const { sender, key, text } = entry
      return { type: 'message', sender, content: text, message_key: key, is_streaming: false }
    }
    case 'tool':
      return toolMessage(entry.turnId, entry.callId, entry.call, entry.result)
    case 'tool-started': {
      const { callId, name } = entry
      const result = { status: 'running' }
      return { type: 'tool_update', id: callId, call_id: callId, tool_name: name, result }
    }
    case 'tool-progress': {
      const { callId, name, result, done } = entry
      const type = done ? 'tool_complete' : 'tool_update'
      return { type, id: callId, call_id: callId, tool_name: name, result }
    }
    case 'task-started': {
      const { callId, app, label } = entry
      const source = target === 'agent' ? { toolset: app } : { app }
      return { type: 'task_started', ...task(callId), label, ...source, resumed: false }
    }
    case 'task-note': {
      const { callId, step, text } = entry
      return { type: 'task_activity', ...task(callId), child_seq: step, kind: 'note', text }
    }
    case 'task-tool':
      return {
        type: 'task_activity',
        ...task(entry.callId),
        child_seq: entry.step,
        kind: 'tool_call',
        tool_name: entry.call.name,
        args: entry.call.args,
        result_preview: payloadOf(entry.result)?.slice(0, 500),
      }
    case 'task-ended':
      return {
        type: 'task_completed',
        ...task(entry.callId),
        status: 'completed',
        message: entry.summary,
        staged_count: 0,
        steps: entry.steps,
        duration_ms: entry.durationMs,
      }
    case 'wallet-request': {
      const { batch } = entry
      return toolMessage(entry.turnId, batch.callId, batch.toolCall, {
        commits: commitViews(batch),
      })
    }
    case 'wallet-outcome': {
      const { step, callId, name } = entry
      const { state, hash } = stepStatus(step)
      const result = {
        status: state === 'confirmed' ? 'success' : state,
        commit_id: step.id,
        ...(hash && { identifier: { kind: 'hash', value: hash } }),
        pending_ids: [{ id: step.call.id, chain: 'evm' }],
      }
      return { type: 'tool_complete', id: step.id, call_id: callId, tool_name: name, result }
    }
    case 'signature-request': {
      const { turnId, request } = entry
      const result = { commits: [messageCommitView(request)] }
      return toolMessage(turnId, request.callId, messageCommitCall(request), result)
    }
    case 'signature-outcome': {
      const { id, callId, toolName, outcome } = entry.request
      const result =
        outcome?.state === 'confirmed'
          ? { status: 'success', commit_id: id, signature: outcome.signature }
          : { status: outcome?.state, commit_id: id }
      return { type: 'tool_complete', id, call_id: callId, tool_name: toolName, result }
    }
    case 'title':
      return { type: 'title_changed', title: entry.title }
    case 'notice':
      return { type: 'message', sender: 'notice', content: entry.text, is_streaming: false }
    case 'error':
      return { type: 'error', message: entry.message }
    case 'bad-event':
      return entry.flaw === 'unknown'
        ? { type: 'weather_changed', outlook: 'sunny', celsius: 21 }
        : { type: 'message', sender: 7, content: { text: 'This should be a string.' } }
    case 'disruption':
      return undefined
  }
}

/** A log entry as an Agent API event. Disruptions have none, and leave a gap in the sequence. */
export function wireEvent(entry: WireEntry, sequence: number, generation: Generation) {
  const fields = fieldsOf(entry, generation)
  return (
    fields && {
      ...fields,
      event_id: `ev_${entry.id}`,
      sequence,
      turn_id: entry.turnId,
      occurred_at: Math.floor(entry.at / 1000),
    }
  )
}
