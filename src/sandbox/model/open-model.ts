import type {
  LanguageModelV3,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider'
import { fieldsOf } from '#core/base/fields-of.ts'
import { fetchThatWaits } from '../http/fetch-for.ts'
import { exactFetch, setApart } from './exact-calls.ts'
import type { Provider } from './providers.ts'

/** A model, and how its provider wants to be asked. */
type OpenModel = {
  model: LanguageModelV3
  options?: SharedV3ProviderOptions
  /** Marks the system prompt and the tools for caching, so that a new thread finds them there. */
  systemOptions?: SharedV3ProviderOptions
  amend?(message: LanguageModelV3Message, place: number): LanguageModelV3Message
}

/** What a provider's answers have shown of it. */
export type Quirks = {
  /** OpenAI gives summaries of reasoning only to an organisation that it has verified. */
  hasNoSummaries?: true
  /** It calls the field `reasoning`, and may refuse the AI SDK's `reasoning_content`. */
  saysReasoning?: true
}

const cacheControl = { type: 'ephemeral' } as const

/** OpenRouter's package drops a thought whose words an earlier one had, and Claude misses it. */
function keepEveryThought(message: LanguageModelV3Message, place: number): LanguageModelV3Message {
  if (message.role !== 'assistant') return message
  const details = message.content
    .map((part) => part.providerOptions?.openrouter?.reasoning_details)
    .findLast((each) => Array.isArray(each) && each.length > 0)
  if (!Array.isArray(details)) return message
  const reasoning_details = details.map((detail) => {
    const { text } = fieldsOf(detail)
    return text ? { ...(detail as object), text: setApart(`${text}`, place) } : detail
  })
  return { ...message, providerOptions: { openrouter: { reasoning_details } } }
}

async function compatible(
  { url, key }: Provider,
  fetch: typeof globalThis.fetch,
  model: string,
  quirks: Quirks,
): Promise<OpenModel> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
  const renamed = ({ reasoning_content: reasoning, ...message }: Record<string, unknown>) => ({
    ...message,
    reasoning,
  })
  const provider = createOpenAICompatible({
    // The AI SDK sends Gemini's thought signatures back only from under this name.
    name: 'google',
    ...{ baseURL: url, fetch, includeUsage: true, ...(key && { apiKey: key }) },
    transformRequestBody: (body) =>
      quirks.saysReasoning ? { ...body, messages: body.messages.map(renamed) } : body,
    metadataExtractor: {
      extractMetadata: async () => undefined,
      createStreamExtractor: () => ({
        processChunk(chunk) {
          const { choices } = fieldsOf(chunk)
          const delta = fieldsOf(Array.isArray(choices) && fieldsOf(choices[0]).delta)
          if (delta.reasoning && !delta.reasoning_content) quirks.saysReasoning = true
        },
        buildMetadata: () => undefined,
      }),
    },
  })
  return { model: provider(model) }
}

/** Each provider's package is large, and loads only when it is asked. */
async function setUp(endpoint: Provider, model: string, quirks: Quirks): Promise<OpenModel> {
  const fetch = exactFetch(await fetchThatWaits(endpoint.timeoutSeconds))
  const settings = { baseURL: endpoint.url, apiKey: endpoint.key ?? '', fetch }
  switch (endpoint.kind) {
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic')
      // From version 5 a model thinks unasked, and keeps its thoughts back unless they are asked for.
      const thinks = Number(/^claude-[a-z]+-(\d+)/.exec(model)?.[1]) >= 5
      const thinking = thinks ? { type: 'adaptive', display: 'summarized' } : undefined
      return {
        model: createAnthropic(settings)(model),
        options: { anthropic: { cacheControl, thinking } },
        systemOptions: { anthropic: { cacheControl } },
      }
    }
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai')
      // With nothing stored at OpenAI, reasoning travels in the history, encrypted.
      const openai = { store: false, reasoningSummary: quirks.hasNoSummaries ? null : 'auto' }
      return { model: createOpenAI(settings).responses(model), options: { openai } }
    }
    case 'openrouter': {
      const { createOpenRouter } = await import('@openrouter/ai-sdk-provider')
      return {
        model: createOpenRouter({ ...settings, compatibility: 'strict' }).chat(model),
        amend: keepEveryThought,
        // Other makers' models cache unasked.
        ...(/^~?anthropic\//.test(model) && { options: { openrouter: { cacheControl } } }),
        ...(/^~?(anthropic|qwen)\//.test(model) && {
          systemOptions: { openrouter: { cacheControl } },
        }),
      }
    }
    case 'compatible':
      return compatible(endpoint, fetch, model, quirks)
  }
}

const opened = new WeakMap<Quirks, Map<string, Promise<OpenModel>>>()

/** Set up once for a provider's quirks as they stand, since a model builds its schemas anew. */
export function openModel(endpoint: Provider, model: string, quirks: Quirks): Promise<OpenModel> {
  const models = opened.get(quirks) ?? new Map<string, Promise<OpenModel>>()
  const key = JSON.stringify([endpoint.url, endpoint.key, model, quirks])
  const open = models.get(key) ?? setUp(endpoint, model, quirks)
  opened.set(quirks, models.set(key, open))
  return open
}
