import * as z from 'zod/mini'
import { asText } from '#core/base/json.ts'
import { stringifyJson, tryParseJson } from '../../base/json.ts'
import { hashSchema, lenient, maybe } from '../../base/schemas.ts'
import type { LiveText, ThreadEvent } from '../../thread/events.ts'
import { hostToolRole, readToolResult } from '../host-tools.ts'
import { rawEvent } from '../raw-event.ts'
import { unwrapResult } from '../route-hints.ts'

const echoPrefix = 'Response of system endpoint: '

const messageSchema = z.object({
  sender: z.enum(['user', 'agent', 'assistant', 'system', 'notice']),
  content: maybe(z.string()),
  is_streaming: maybe(z.boolean()),
  tool_result: maybe(z.tuple([z.string(), z.string()])),
  tool_name: lenient(z.string()),
  tool_arguments: z.optional(z.unknown()),
})
type Message = z.infer<typeof messageSchema>

export const numbersSchema = z.array(z.coerce.number().check(z.refine(Number.isSafeInteger)))

const echoSchema = z.object({
  type: z.enum(['wallet:tx_complete', 'wallet_eip712_response']),
  payload: z.object({
    status: z.string(),
    txHash: lenient(hashSchema),
    error: lenient(z.string()),
    pending_tx_ids: lenient(numbersSchema),
    pending_eip712_id: lenient(z.coerce.number()),
  }),
})

/** A callback that the server has taken: the only lasting record of a wallet's outcome. */
type Echo = z.infer<typeof echoSchema>['payload']

/** What the transcript says about one pending number. */
export interface History {
  echoes: Echo[]
  /** The numbers that the App last committed together with this one, unless that is over. */
  committedWith?: number[] | undefined
  turnId?: string | undefined
}

/** Turns the whole transcript, which every snapshot repeats, into the events that are new. */
export class Transcript {
  /** Messages have no ids, so turns are named by the position of the message that starts them. */
  readonly turns: { id: string; cause?: string | undefined; hasOutput: boolean }[] = []
  readonly prompts: string[] = []
  #histories = new Map<number, History>()
  #finished = 0

  historyOf(number: number): History {
    const history = this.#histories.get(number) ?? { echoes: [] }
    this.#histories.set(number, history)
    return history
  }

  /** `causeOf` names the request that a callback answers. */
  read(messages: unknown[], isProcessing: boolean, causeOf: (number: number) => string) {
    const events: ThreadEvent[] = []
    let liveText: LiveText | undefined
    for (; this.#finished < messages.length; this.#finished++) {
      const position = this.#finished
      const message = messageSchema.safeParse(messages[position]).data
      const key = `message:${position}`
      // After an error or an interrupt a message can stay marked as streaming for good.
      if (message?.is_streaming && isProcessing && position === messages.length - 1) {
        const text = message.content ?? ''
        if (text) liveText = { key, turnId: this.#turn(position).id, revision: text.length, text }
        break
      }
      const read = message
        ? this.#readMessage(message, position, causeOf)
        : [rawEvent('message', stringifyJson(messages[position]), true)]
      events.push(
        ...read.map(
          (event) => ({ ...event, key, id: key, turnId: this.#turn(position).id }) as ThreadEvent,
        ),
      )
    }
    return { events, liveText }
  }

  #turn(position: number) {
    const latest = this.turns.at(-1) ?? { id: `turn:${position}`, hasOutput: false }
    if (this.turns.length === 0) this.turns.push(latest)
    return latest
  }

  #readMessage(
    message: Message,
    position: number,
    causeOf: (number: number) => string,
  ): Partial<ThreadEvent>[] {
    const { sender, content: text = '', tool_result } = message
    if (sender === 'system' && text.startsWith(echoPrefix)) {
      this.#readEcho(text.slice(echoPrefix.length), position, causeOf)
      return []
    }
    if (sender === 'user') {
      this.turns.push({ id: `turn:${position}`, hasOutput: false })
      this.prompts.push(text)
      return [{ type: 'message', sender, text }]
    }
    if (!tool_result && !text.trim()) return []
    this.#turn(position).hasOutput = true
    if (tool_result) return [this.#readTool(message, tool_result, position)]
    return [{ type: 'message', sender: sender === 'assistant' ? 'agent' : sender, text }]
  }

  #readEcho(json: string, position: number, causeOf: (number: number) => string) {
    const echo = echoSchema.safeParse(tryParseJson(json)).data?.payload
    if (!echo) return
    const numbers = echo.pending_tx_ids ?? [echo.pending_eip712_id ?? 0]
    const latest = this.turns.at(-1)
    // A batch that stopped partway is reported in two callbacks, which wake the App for one reply.
    if (!latest?.cause || latest.hasOutput) {
      this.turns.push({ id: `turn:${position}`, cause: causeOf(numbers[0] ?? 0), hasOutput: false })
    }
    for (const history of numbers.map((number) => this.historyOf(number))) {
      history.echoes.push(echo)
      history.committedWith = undefined
    }
  }

  #readTool(
    { tool_name, tool_arguments: args }: Message,
    [label, result]: [string, string],
    position: number,
  ): Partial<ThreadEvent> {
    const parsed = tryParseJson(result)
    // The label is the model's own summary, and is the tool's name only when it wrote none.
    const name = tool_name ?? (hostToolRole(label) && label)
    const facts = readToolResult(name, parsed ?? result)
    const value = unwrapResult(parsed)
    const numbers =
      numbersSchema.safeParse(value.tx_ids ?? [value.pending_tx_id ?? value.pending_eip712_id])
        .data ?? []
    const { role, status } = facts
    if (status === 'done' && (role === 'stage' || role === 'commit' || role === 'sign')) {
      for (const history of numbers.map((number) => this.historyOf(number))) {
        history.turnId = this.#turn(position).id
        history.committedWith = role === 'commit' ? numbers : undefined
      }
    }
    const text = args || args === '' ? asText(args) : undefined
    return { type: 'tool', name, label, args: text, result, ...facts }
  }
}
