import { randomUUID } from 'node:crypto'
import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAI } from '@ai-sdk/openai'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { jsonSchema, type ModelMessage, streamText, type ToolSet, tool } from 'ai'
import { isSafeNumber, parse } from 'lossless-json'
import type { Tool } from '../engine/app.ts'
import { providerFailure } from './provider-failure.ts'
import type { Provider } from './providers.ts'

/** A call as the model wrote it. The AI SDK's parsed copy has its large integers rounded. */
export type ModelCall = { id: string; name: string; args: string }

export type Question = {
  model: string
  system: string
  messages: ModelMessage[]
  tools: Tool[]
  signal: AbortSignal
  onText(soFar: string): void
}

/** Marks a number that travels through the AI SDK as text, and leaves it as a number again. */
const exactMark = `exact-${randomUUID()}:`
const markedNumber = new RegExp(String.raw`\\?"${exactMark}([\d.eE+-]+)\\?"`, 'g')

const exactFetch: typeof fetch = (url, init) =>
  fetch(url, {
    ...init,
    body: `${init?.body}`.replace(markedNumber, '$1'),
    // Following a redirect would carry the key to whichever host it names.
    redirect: 'manual',
  })

/** A call's arguments for the history. Providers refuse one that holds anything but an object. */
export function rememberedInput({ args }: ModelCall): object {
  try {
    const input = parse(args, null, (digits) =>
      isSafeNumber(digits) ? Number(digits) : exactMark + digits,
    )
    return input instanceof Object && !Array.isArray(input) ? input : {}
  } catch {
    return {}
  }
}

function languageModel({ kind, url, key }: Provider, model: string) {
  const settings = { baseURL: url, fetch: exactFetch, ...(key && { apiKey: key }) }
  if (kind === 'anthropic') return createAnthropic(settings)(model)
  if (kind === 'openai') return createOpenAI(settings).chat(model)
  return createOpenAICompatible({ ...settings, name: kind })(model)
}

/** Providers take only an object's schema, and OpenAI only one that lists its properties. */
function declare({ name, description, parameters }: Tool) {
  const schema = { properties: {}, ...parameters, type: 'object' } as const
  return [name, tool({ description, inputSchema: jsonSchema(schema) })] as const
}

/** One step: what the model says, and the calls that it wants made. It runs none of them. */
export async function askModel(provider: Provider, question: Question) {
  const { model, system, messages, tools, signal, onText } = question
  globalThis.AI_SDK_LOG_WARNINGS = false
  const { fullStream } = streamText({
    model: languageModel(provider, model),
    ...{ system, messages },
    tools: Object.fromEntries(tools.map(declare)) as ToolSet,
    abortSignal: signal,
    // The default prints the whole request. The error comes in the stream as well.
    onError() {},
  })
  const calls: ModelCall[] = []
  const writing = new Map<string, ModelCall>()
  let text = ''
  let ending: string | undefined
  try {
    for await (const part of fullStream) {
      if (part.type === 'error') throw part.error
      if (part.type === 'finish') ending = part.rawFinishReason && part.finishReason
      if (part.type === 'text-delta') {
        text += part.text
        if (text.trim()) onText(text)
      }
      if (part.type === 'tool-input-start') {
        // Some local servers give every call the same id, and a history may hold each only once.
        const call = { id: `call_${randomUUID().slice(0, 13)}`, name: part.toolName, args: '' }
        calls.push(call)
        writing.set(part.id, call)
      }
      if (part.type === 'tool-input-delta') {
        const call = writing.get(part.id)
        if (call) call.args += part.delta
      }
    }
    if (!ending || ending === 'error') throw new Error('The answer broke off before its end.')
  } catch (error) {
    signal.throwIfAborted()
    throw providerFailure(provider, model, error)
  }
  return { text: text.trim() && text, calls, isCutShort: ending === 'length' }
}
