import {
  type AssistantModelMessage,
  type FinishReason,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  type ToolSet,
  tool,
  wrapLanguageModel,
} from 'ai'
import { fitForProvider } from '#core/manifests/provider-schema.ts'
import type { Tool } from '../engine/app.ts'
import { exactCalls, type ModelCall } from './exact-calls.ts'
import { openModel, type Quirks } from './open-model.ts'
import type { Provider } from './providers.ts'
import { splitThought } from './split-thought.ts'

export type Question = {
  model: string
  system: string
  messages: ModelMessage[]
  tools: Tool[]
  signal: AbortSignal
}

export type Words = { reasoning: string; text: string }

export type Reply = Words & {
  calls: ModelCall[]
  /** The reply as the provider gave it, with its ids and signatures, for the history. */
  message: AssistantModelMessage | undefined
  ending: FinishReason
  usage: LanguageModelUsage
}

/** The model sent nothing for as long as it may. */
export class Stalled extends Error {}

/** Unless told otherwise, OpenAI's Responses makes every optional argument a required one. */
function declare({ name, description, parameters }: Tool, { kind }: Provider) {
  const inputSchema = jsonSchema(fitForProvider(parameters).schema)
  return [name, tool({ description, inputSchema, ...(kind === 'openai' && { strict: false }) })]
}

function callIdsIn(messages: ModelMessage[]): Set<string> {
  const results = messages.flatMap((message) => (message.role === 'tool' ? message.content : []))
  return new Set(results.flatMap((part) => (part.type === 'tool-result' ? part.toolCallId : [])))
}

/** One request: what the model says, and the calls that it wants made. It runs none of them. */
export async function askModel(
  provider: Provider,
  quirks: Quirks,
  { system, messages, tools, signal, ...question }: Question,
  onWords: (soFar: Words) => void,
): Promise<Reply> {
  globalThis.AI_SDK_LOG_WARNINGS = false
  const { model, options = {}, systemOptions = {} } = openModel(provider, question.model, quirks)
  const calls: ModelCall[] = []
  const over = new AbortController()
  const abortSignal = AbortSignal.any([signal, over.signal])
  const silence = setTimeout(() => over.abort(new Stalled()), provider.timeoutSeconds * 1000)
  try {
    const result = streamText({
      model: wrapLanguageModel({ model, middleware: exactCalls(calls, callIdsIn(messages)) }),
      system: { role: 'system', content: system, providerOptions: systemOptions },
      tools: Object.fromEntries(tools.map((each) => declare(each, provider))) as ToolSet,
      ...{ messages, abortSignal, providerOptions: options, maxRetries: 0 },
      // The default prints the whole request. The error comes in the stream as well.
      onError() {},
    })
    let reasoning = ''
    let written = ''
    const words = (): Words => {
      const { thought, text } = splitThought(written)
      return { reasoning: reasoning + thought, text }
    }
    for await (const part of result.fullStream) {
      silence.refresh()
      if (part.type === 'error') throw part.error
      if (part.type === 'reasoning-start' && reasoning) reasoning += '\n\n'
      if (part.type === 'reasoning-delta') reasoning += part.text
      if (part.type === 'text-delta') written += part.text
      if (part.type === 'reasoning-delta' || part.type === 'text-delta') onWords(words())
      if (part.type !== 'finish') continue
      const { finishReason: ending, rawFinishReason, totalUsage } = part
      // A stream that merely closes leaves the reason to the AI SDK's guess, and gives no count.
      const hasEnded = rawFinishReason !== undefined || totalUsage.outputTokens !== undefined
      if (ending === 'error' || !hasEnded || (ending === 'other' && !rawFinishReason)) break
      const [response, usage] = await Promise.all([result.response, result.usage])
      const message = response.messages.find((each) => each.role === 'assistant')
      return { ...words(), calls, message, ending, usage }
    }
    throw new Error('The answer broke off before its end.')
  } catch (error) {
    abortSignal.throwIfAborted()
    throw error
  } finally {
    clearTimeout(silence)
  }
}
