import type { ModelMessage } from 'ai'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import type { Question, Reply } from './ask-model.ts'
import type { Failure } from './provider-failure.ts'
import type { Provider } from './providers.ts'

/** Below this a prompt fits any server's window. */
const smallestWindow = 1000

function textsOf({ content }: ModelMessage): string[] {
  if (typeof content === 'string') return [content]
  return content.flatMap((part) =>
    part.type === 'tool-result' && part.output.type === 'text' ? part.output.value : [],
  )
}

/**
 * No tokenizer joins two words, or more than three digits. Tools and the model's own words are left
 * out, since a chat template may drop them, and a fifth more for what the rule misses, such as "don't".
 */
function fewestTokens({ system, messages }: Question): number {
  const texts = [system, ...messages.flatMap(textsOf)]
  const pieces = texts.map((text) => text.match(/\p{L}+|\p{N}{1,3}/gu)?.length ?? 0)
  return Math.floor(0.8 * pieces.reduce((sum, count) => sum + count))
}

/** Why a reply that the provider called a success cannot be acted on. */
export function flawOf(
  { kind, title }: Provider,
  question: Question,
  { ending, text, reasoning, calls, usage }: Reply,
): (Failure & { state: ModelStep['state'] }) | undefined {
  const { model } = question
  // Hosted providers refuse a prompt that is too long. A local server may cut it and answer 200.
  const read = kind === 'compatible' && usage.input
  const sent = read ? fewestTokens(question) : 0
  if (read && sent > Math.max(read, smallestWindow)) {
    const count = (tokens: number) => tokens.toLocaleString('en-US')
    return {
      state: 'prompt-cut',
      reason: `${title} cut the prompt: it read ${count(read)} tokens of at least ${count(sent)}.`,
      advice: 'Give the server a larger context, then send again.',
    }
  }
  if (ending === 'content-filter') {
    const reason = `${title} filtered the reply of ${model}.`
    return { state: 'filtered', reason, advice: 'Reword the prompt, or use another model.' }
  }
  if (ending === 'length') {
    const reason = `The reply of ${model} was cut off at its limit of tokens.`
    return { state: 'cut-off', reason, advice: 'Ask for less, or use a model with more room.' }
  }
  if (!text && calls.length === 0) {
    const reason = `${model} ${reasoning ? 'thought, and then gave' : 'gave'} an empty reply.`
    return { state: 'empty', reason, advice: 'Send again.' }
  }
}
