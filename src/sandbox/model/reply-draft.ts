import { randomUUID } from 'node:crypto'
import type { LanguageModelV3StreamPart } from '@ai-sdk/provider'
import type { AssistantContent, AssistantModelMessage } from 'ai'
import { type ModelCall, markNumbers } from './exact-calls.ts'
import { splitThought } from './split-thought.ts'

type Part = Exclude<AssistantContent, string>[number]
type Passage = Omit<Extract<Part, { type: 'text' }>, 'type'> & { type: 'text' | 'reasoning' }
type Streamed<Type> = Extract<LanguageModelV3StreamPart, { type: Type }>

/** A reply, put together from the parts of its stream. Each keeps the ids and signatures that came with it. */
export class ReplyDraft {
  readonly calls: ModelCall[] = []
  readonly #content: Part[] = []
  readonly #passages = new Map<string, Passage>()
  readonly #writtenArgs = new Map<string, string>()
  readonly #usedIds: Set<string>

  /** `usedIds` are those of the history's calls. */
  constructor(usedIds: Set<string>) {
    this.#usedIds = usedIds
  }

  add(part: LanguageModelV3StreamPart): void {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        this.#addToPassage(part)
        break
      case 'tool-input-start':
        this.#writtenArgs.set(part.id, '')
        break
      case 'tool-input-delta':
        this.#writtenArgs.set(part.id, this.#writtenArgs.get(part.id) + part.delta)
        break
      case 'tool-call':
        this.#addCall(part)
    }
  }

  get words(): { reasoning: string; text: string } {
    const all = (type: Passage['type']) =>
      this.#content.flatMap((part) => (part.type === type && part.text) || [])
    const { thought, text } = splitThought(all('text').join(''))
    return { reasoning: all('reasoning').join('\n\n') + thought, text }
  }

  get message(): AssistantModelMessage | undefined {
    const content = this.#content.filter((part) => part.type !== 'text' || part.text)
    return content.length > 0 ? { role: 'assistant', content } : undefined
  }

  #addToPassage(part: Streamed<`${Passage['type']}-${string}`>) {
    const type = part.type.startsWith('text') ? 'text' : 'reasoning'
    const key = `${type} ${part.id}`
    let passage = this.#passages.get(key)
    if (!passage || part.type.endsWith('start')) {
      passage = { type, text: '' }
      this.#passages.set(key, passage)
      this.#content.push(passage)
    }
    if ('delta' in part) passage.text += part.delta
    if (part.providerMetadata) passage.providerOptions = part.providerMetadata
  }

  #addCall({ toolCallId: given, toolName: name, input, providerMetadata }: Streamed<'tool-call'>) {
    // Some local servers give every call one id, which their own templates then confuse.
    const id = given && !this.#usedIds.has(given) ? given : `call_${randomUUID().slice(0, 13)}`
    this.#usedIds.add(id)
    // OpenRouter's package puts `{}` in place of broken JSON, and the tool would then run.
    const args = (input === '{}' && this.#writtenArgs.get(given)) || input
    this.calls.push({ id, name, args })
    this.#content.push({
      ...{ type: 'tool-call', toolCallId: id, toolName: name, input: markNumbers(args) },
      ...(providerMetadata && { providerOptions: providerMetadata }),
    })
  }
}
