import type { AssistantModelMessage, ModelMessage, ToolResultPart } from 'ai'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import type { ModelCall } from './exact-calls.ts'

function withoutReasoning(message: ModelMessage): ModelMessage[] {
  if (message.role !== 'assistant' || typeof message.content === 'string') return [message]
  const content = message.content
    .filter((part) => part.type === 'text' || part.type === 'tool-call')
    // Reasoning also rides on a call, and OpenAI wants it beside any item that keeps its id.
    .map(({ providerOptions: _, ...part }) => part)
  return content.length > 0 ? [{ role: 'assistant', content }] : []
}

/** What a model has been told and has said in one thread. It only grows, so a provider's cache holds. */
export class History {
  #messages: ModelMessage[] = []
  /** Since the model was last asked. */
  #added: (() => ModelStep['added'][number])[] = []
  #binding: string | undefined

  tell(from: 'user' | 'host', text: string): void {
    this.#messages.push({ role: 'user', content: text })
    this.#added.push(() => ({ from, text }))
  }

  /** Words of a reply that never ended, which the user has read all the same. */
  addUnfinished(text: string): void {
    this.#messages.push({ role: 'assistant', content: text })
  }

  /**
   * Keeps a reply as the provider gave it, and returns the way to set each call's result. A call has
   * one from the start, since a provider refuses a history that Stop left without.
   */
  addReply(message: AssistantModelMessage | undefined, calls: ModelCall[]) {
    if (message) this.#messages.push(message)
    const results = calls.map((call) => {
      const output = { type: 'text' as const, value: 'This was not run: the turn ended first.' }
      const part: ToolResultPart = {
        ...{ type: 'tool-result', toolCallId: call.id, toolName: call.name },
        output,
      }
      this.#added.push(() => ({ from: 'tool', name: call.name, text: output.value }))
      return { call, part, output }
    })
    if (calls.length > 0) {
      this.#messages.push({ role: 'tool', content: results.map(({ part }) => part) })
    }
    return results.map(({ call, output }) => ({ call, output }))
  }

  /**
   * The messages for the next question. A provider signs reasoning for what `binding` stands for, and
   * refuses it once that has changed, so it is then left out for good.
   */
  take(binding: string): { messages: ModelMessage[]; added: ModelStep['added'] } {
    if (binding !== this.#binding) this.#messages = this.#messages.flatMap(withoutReasoning)
    this.#binding = binding
    return { messages: [...this.#messages], added: this.#added.splice(0).map((read) => read()) }
  }
}
