import { APICallError, RetryError } from 'ai'
import { messageOf } from '#core/errors.ts'
import { shorten } from '#core/format.ts'
import { modelFailure } from '#core/model-failure.ts'
import { redact } from '#core/redact.ts'
import type { Provider } from './providers.ts'

const noCredit =
  /credit balance|insufficient[_ ](quota|credits)|exceeded your current quota|more credits/i
const tooLong =
  /prompt is too long|context[_ ](length|size|window)|maximum context|too many tokens/i

/** Providers disagree on statuses: no credit is a 400 at Anthropic and a 429 at OpenAI. */
function explain({ title, key, keyVariable }: Provider, model: string, error: unknown): string {
  const answer = APICallError.isInstance(error) ? error : undefined
  const status = answer?.statusCode
  const said = `${messageOf(error)} ${answer?.responseBody ?? ''}`
  if (status === 402 || noCredit.test(said)) {
    return `The account at ${title} has no credit. Add some, or use another key.`
  }
  if (status === 413 || tooLong.test(said)) {
    return `This thread is too long for ${model}. Start a new one, or use a model with a larger context.`
  }
  if (status === 401 || status === 403) {
    return key
      ? `${title} refused the key. Check ${keyVariable}, then restart.`
      : `${title} wants a key. Set ${keyVariable}, then restart.`
  }
  if (status === 429) return `${title} is limiting requests (429). Wait, then send again.`
  if (status === 404)
    return `${title} has no model ${model} at that URL. Check --model and the URL.`
  if (answer && !status) return `${title} did not answer. Check that it can be reached.`
  return `${title} failed${status && status !== 200 ? ` with status ${status}` : ''}. Send again.`
}

/** A provider's error, named, and without the key that it may quote. */
export function providerFailure(provider: Provider, model: string, caught: unknown): Error {
  const error = RetryError.isInstance(caught) ? caught.lastError : caught
  const said = shorten(redact(messageOf(error), [provider.key, provider.url]), 300)
  return new Error(`${modelFailure} ${explain(provider, model, error)} (${said})`)
}
