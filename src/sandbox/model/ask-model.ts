import type { LanguageModelV3FunctionTool, LanguageModelV3Message } from '@ai-sdk/provider'
import type { AssistantModelMessage, FinishReason, ModelMessage } from 'ai'
import { fitForProvider } from '#core/manifests/provider-schema.ts'
import type { Tool } from '../engine/app.ts'
import type { ModelCall } from './exact-calls.ts'
import { openModel, type Quirks } from './open-model.ts'
import type { Usage } from './price-step.ts'
import type { Provider } from './providers.ts'
import { ReplyDraft } from './reply-draft.ts'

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
  usage: Usage
}

/** The model sent nothing for as long as it may. */
export class Stalled extends Error {}

/** Unless told otherwise, OpenAI's Responses makes every optional argument a required one. */
function declare(
  { name, description, parameters }: Tool,
  { kind }: Provider,
): LanguageModelV3FunctionTool {
  const inputSchema = fitForProvider(parameters).schema
  return {
    type: 'function',
    name,
    description,
    inputSchema,
    ...(kind === 'openai' && { strict: false }),
  }
}

/** A history holds only words, calls and results, which a provider takes as they are. */
function inParts({ role, content }: ModelMessage) {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content
  return { role, content: parts } as LanguageModelV3Message
}

function callIdsIn(messages: ModelMessage[]): Set<string> {
  const results = messages.flatMap((message) => (message.role === 'tool' ? message.content : []))
  return new Set(results.flatMap((part) => (part.type === 'tool-result' ? part.toolCallId : [])))
}

/**
 * One request: what the model says, and the calls that it wants made. It runs none of them, so it
 * asks the provider's package itself: `streamText` would add a dozen streams to every step.
 */
export async function askModel(
  provider: Provider,
  quirks: Quirks,
  { system, messages, tools, signal, ...question }: Question,
  onWords: (soFar: Words) => void,
): Promise<Reply> {
  const opened = await openModel(provider, question.model, quirks)
  const { model, options = {}, systemOptions = {}, amend = (message) => message } = opened
  const draft = new ReplyDraft(callIdsIn(messages))
  const over = new AbortController()
  const abortSignal = AbortSignal.any([signal, over.signal])
  const silence = setTimeout(() => over.abort(new Stalled()), provider.timeoutSeconds * 1000)
  try {
    const { stream } = await model.doStream({
      prompt: [
        { role: 'system', content: system, providerOptions: systemOptions },
        ...messages.map(inParts).map(amend),
      ],
      ...(tools.length > 0 && {
        tools: tools.map((tool) => declare(tool, provider)),
        toolChoice: { type: 'auto' },
      }),
      ...{ abortSignal, providerOptions: options },
    })
    for await (const part of stream) {
      silence.refresh()
      if (part.type === 'error') throw part.error
      draft.add(part)
      if (part.type === 'reasoning-delta' || part.type === 'text-delta') onWords(draft.words)
      if (part.type !== 'finish') continue
      const { unified: ending, raw: given } = part.finishReason
      const { inputTokens, outputTokens, raw } = part.usage
      // A stream that merely closes leaves the reason to the AI SDK's guess, and gives no count.
      const hasEnded = given !== undefined || outputTokens.total !== undefined
      if (ending === 'error' || !hasEnded || (ending === 'other' && !given)) break
      const { total: input, cacheRead = 0, cacheWrite = 0 } = inputTokens
      const usage = { input, cacheRead, cacheWrite, output: outputTokens.total ?? 0, raw }
      return { ...draft.words, calls: draft.calls, message: draft.message, ending, usage }
    }
    throw new Error('The answer broke off before its end.')
  } catch (error) {
    abortSignal.throwIfAborted()
    throw error
  } finally {
    clearTimeout(silence)
  }
}
