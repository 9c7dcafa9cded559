import { randomUUID } from 'node:crypto'
import type { BatchRequest } from '../engine/batch-request.ts'
import type { SignatureRequest } from '../engine/signature-request.ts'
import type { Entry, Thread, ToolCall } from '../engine/thread.ts'
import type { Dialect } from './dialects.ts'
import { toolFields } from './tool-fields.ts'
import { signable } from './user-state.ts'

type Message = { sender: string; content: string; is_streaming: boolean }

const noSuchFault = 'This protocol has no such fault, so everything goes on as usual.'
const cannotSign =
  'This protocol cannot ask for that kind of signature, so the request was dropped.'

/** A thread's log as this wire tells it: messages, and events on two channels. */
export class Transcript {
  readonly messages: Message[] = []
  /** Events that wait for the next snapshot. */
  readonly inline: object[] = []
  /** Events for the side channel, which are never drained. */
  readonly side: object[] = []
  readonly #thread: Thread
  readonly #dialect: Dialect
  #read = 0
  #streaming: Message | undefined

  constructor(thread: Thread, dialect: Dialect) {
    this.#thread = thread
    this.#dialect = dialect
  }

  catchUp() {
    const { log, liveText, activeTurn } = this.#thread
    for (const entry of log.slice(this.#read)) this.#take(entry)
    this.#read = log.length
    if (liveText && liveText.turnId === activeTurn?.id) this.#stream().content = liveText.text
  }

  echo(text: string) {
    this.catchUp()
    return this.#add('system', `Response of system endpoint: ${text}`)
  }

  #add(sender: string, content: string, fields: object = {}) {
    const now = new Date().toISOString()
    const stamps = this.#dialect.detailedMessages
      ? { timestamp: now, message_key: randomUUID() }
      : { timestamp: `${now.slice(11, 19)} +00:00` }
    const message = {
      sender,
      content,
      tool_result: null,
      is_streaming: false,
      ...stamps,
      ...fields,
    }
    this.messages.push(message)
    return message
  }

  #stream() {
    this.#streaming ??= this.#add('agent', '', { is_streaming: true })
    return this.#streaming
  }

  #endStream() {
    if (this.#streaming) this.#streaming.is_streaming = false
    this.#streaming = undefined
  }

  #tool(call: ToolCall, result: unknown) {
    this.#endStream()
    this.#add('agent', '', toolFields(this.#dialect, call, result))
  }

  #notice(text: string) {
    this.#add(this.#dialect.detailedMessages ? 'notice' : 'system', text)
  }

  #requestWallet({ steps, chainId, sabotage }: BatchRequest) {
    const tx_ids = steps.map(({ call }) => call.id)
    const args = { tx_ids, aa_preference: 'auto' }
    this.#tool(
      { name: 'evm_commit_txs', label: 'Ask the wallet to sign', args },
      { status: 'pending_approval', chain_id: chainId, tx_ids },
    )
    this.inline.push({ InlineCall: { type: 'wallet_tx_request', payload: args } })
    if (sabotage && sabotage !== 'repeat-the-review') this.#notice(noSuchFault)
  }

  #requestSignature(request: SignatureRequest) {
    const { id, message, description, stageNumber: pending_eip712_id } = request
    const args = { description, ...signable(request) }
    const call = { name: 'evm_commit_message', label: description, args }
    if (message.kind === 'solana' || (message.kind === 'personal' && !this.#dialect.signsText)) {
      const live = this.#thread.signatureRequests.find((each) => each.id === id)
      if (live) live.outcome = { state: 'expired' }
      this.#tool(call, { is_error: true, error: cannotSign })
      return this.#notice(cannotSign)
    }
    this.#tool(call, { status: 'pending_approval', pending_eip712_id })
    const payload = { pending_eip712_id, ...args }
    this.inline.push({ InlineCall: { type: 'wallet_eip712_request', payload } })
  }

  #take(entry: Entry): unknown {
    switch (entry.kind) {
      case 'turn':
        // A failed turn leaves its message marked as streaming.
        if (entry.state === 'failed') this.#streaming = undefined
        return this.#endStream()
      case 'text':
        if (entry.sender === 'user') {
          this.#add('user', entry.text)
          return this.#stream()
        }
        this.#stream().content = entry.text
        return this.#endStream()
      case 'tool':
        return this.#tool(entry.call, entry.result)
      case 'tool-progress': {
        const { callId, name, result, done } = entry
        const type = done ? 'tool_complete' : 'tool_update'
        return this.side.push({ type, id: callId, call_id: callId, tool_name: name, result })
      }
      case 'wallet-request':
        return this.#requestWallet(entry.batch)
      case 'signature-request':
        return this.#requestSignature(entry.request)
      case 'title':
        return this.side.push({ type: 'title_changed', new_title: entry.title })
      case 'notice':
        return this.#notice(entry.text)
      case 'error':
        return this.inline.push({ SystemError: entry.message })
      case 'bad-event':
        return this.inline.push({
          InlineCall: entry.flaw === 'unknown' ? { type: 'weather_changed', payload: {} } : 7,
        })
      case 'disruption':
        return this.#notice(noSuchFault)
      default:
        return undefined
    }
  }
}
