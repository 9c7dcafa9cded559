import { APICallError } from '@ai-sdk/provider'
import { messageOf } from '#core/base/errors.ts'
import { fieldsOf } from '#core/base/fields-of.ts'
import { shorten } from '#core/base/format.ts'
import { tryParseJson } from '#core/base/json.ts'
import { redact } from '#core/base/redact.ts'
import { type Question, Stalled } from './ask-model.ts'
import { listModels, nameModels } from './list-models.ts'
import type { Provider } from './providers.ts'

export type Failure = {
  /** What happened, with the provider's own words. */
  reason: string
  advice: string
  /** Whether the same request may well work in a moment, and how long the provider wants it to wait. */
  retry?: { afterMs: number | undefined }
}

const noCredit =
  /credit balance|insufficient[_ ](quota|credits|balance)|exceeded your current quota|more credits/i
const tooLong =
  /prompt is too long|context[_ ](length|size|window)|maximum context|too many tokens/i
const noModel = /model_not_found|not a valid model|model.*(deprecated|decommissioned|retired)/i
/** An error inside a stream has a type where a refused request has a status. */
const statusByType: Record<string, number> = {
  overloaded_error: 529,
  api_error: 500,
  server_error: 500,
  rate_limit_error: 429,
  invalid_request_error: 400,
}

function read(caught: unknown) {
  const answer = APICallError.isInstance(caught) ? caught : undefined
  const body = fieldsOf(answer ? tryParseJson(answer.responseBody ?? '') : caught)
  const error = body.error instanceof Object ? fieldsOf(body.error) : body
  // OpenRouter says "Provider returned error", and keeps the reason under `metadata`.
  const said = fieldsOf(error.metadata).raw ?? error.message ?? body.error ?? body.detail
  const inStream = typeof error.code === 'number' ? error.code : statusByType[`${error.type}`]
  const { 'retry-after-ms': ms, 'retry-after': seconds } = answer?.responseHeaders ?? {}
  return {
    status: answer?.statusCode === 200 ? inStream : (answer?.statusCode ?? inStream),
    isUnreachable: answer !== undefined && answer.statusCode === undefined,
    words: typeof said === 'string' ? said : messageOf(caught),
    marks: `${error.code} ${error.param}`,
    afterMs: Number(ms) || Number(seconds) * 1000 || undefined,
  }
}

/** Providers disagree on statuses: no credit is a 400 at Anthropic and a 429 at OpenAI. */
export async function explainFailure(
  provider: Provider,
  { model, tools }: Question,
  caught: unknown,
): Promise<Failure> {
  const { title, key, keyVariable, timeoutSeconds } = provider
  if (caught instanceof Stalled) {
    return {
      reason: `${model} sent nothing for ${timeoutSeconds} s.`,
      advice: 'Restart with a higher --model-timeout, or send again.',
    }
  }
  const { status, isUnreachable, words, marks, afterMs } = read(caught)
  const all = `${words} ${marks}`
  const quote = shorten(redact(words, [key, provider.url]), 400)
  const failure = (what: string, advice: string) => ({ reason: `${what} (${quote}).`, advice })
  const passing = (what: string, advice: string) => ({
    ...failure(what, advice),
    retry: { afterMs },
  })

  if (status === 402 || noCredit.test(all)) {
    return failure(`The account at ${title} has no credit`, 'Add some, then send again.')
  }
  if (status === 429) return passing(`${title} is limiting requests`, 'Wait, then send again.')
  if (status === 413 || tooLong.test(all)) {
    const advice = 'Start a new thread, or use a model with a larger context.'
    return failure(`This thread is too long for ${model}`, advice)
  }
  if (status === 401) {
    return key
      ? failure(`${title} refused the key`, `Check ${keyVariable}, then restart.`)
      : failure(`${title} wants a key`, `Set ${keyVariable}, then restart.`)
  }
  if (status === 404 || noModel.test(all)) {
    const listed = await listModels(provider).catch(() => undefined)
    if (listed && !listed.includes(model)) {
      const advice = `${nameModels(listed, model)} Restart with one of them as --model.`
      return failure(`${title} has no model ${model}`, advice)
    }
  }
  if (isUnreachable) return passing(`${title} could not be reached`, 'Check it, then send again.')
  if (!status || status === 408 || status === 409 || status >= 500) {
    return passing(`${title} failed${status ? ` with status ${status}` : ''}`, 'Send again.')
  }
  // The provider knows a tool by its place in a list that the builder never saw.
  const tool = tools[Number(/\btools[.[](\d+)/.exec(all)?.[1])]
  if (tool) return failure(`${title} refused the tool ${tool.name}`, 'Mend its name or its schema.')
  const advice = "The same request would be refused again. Check --model and the provider's URL."
  return failure(`${title} refused the request with status ${status}`, advice)
}

export const wantsVerifying = (caught: unknown) => read(caught).marks.endsWith('reasoning.summary')
