import { setTimeout as sleep } from 'node:timers/promises'
import type { Happening, Thread, TurnEnding } from './thread.ts'

/** The agent's side of one turn. After an interrupt each method throws, which ends the script. */
export class TurnWriter {
  readonly id: string
  readonly thread: Thread
  /** The pause before each step. Words come ten times as fast. */
  paceMs: number
  readonly #abort = new AbortController()
  #texts = 0
  #revision = 0

  constructor(thread: Thread, id: string, paceMs: number) {
    this.thread = thread
    this.id = id
    this.paceMs = paceMs
    thread.activeTurn = this
    this.record({ kind: 'turn', state: 'processing' })
  }

  record(happening: Happening) {
    this.#abort.signal.throwIfAborted()
    this.thread.append(this.id, happening)
  }

  pause(ms = this.paceMs) {
    return sleep(ms, undefined, { signal: this.#abort.signal })
  }

  get signal() {
    return this.#abort.signal
  }

  /** Shows text that is still arriving. `say`, or the turn's answer, then stores it. */
  write(textSoFar: string) {
    this.signal.throwIfAborted()
    const key = this.#liveText?.key ?? `${this.id}:trace:${++this.#texts}`
    this.thread.liveText = { turnId: this.id, key, text: textSoFar, revision: ++this.#revision }
    this.thread.notify()
  }

  async say(text: string) {
    this.#store(await this.#type(text), text)
  }

  /** Runs a script and gives its answer. Hosted backends sometimes store that after the end. */
  async run(script: () => Promise<string>, options: { lateAnswer?: boolean; answerKey?: string }) {
    try {
      const answer = await script()
      const liveTextKey = await this.#type(answer)
      if (options.lateAnswer) {
        this.#end('complete')
        await this.pause()
      }
      this.#store(options.answerKey ?? liveTextKey, answer)
      if (!options.lateAnswer) this.#end('complete')
    } catch (error) {
      if (this.#abort.signal.aborted) return
      this.#storeLiveText()
      this.record({ kind: 'error', message: error instanceof Error ? error.message : `${error}` })
      this.#end('failed')
    }
  }

  interrupt() {
    this.#storeLiveText()
    this.#end('interrupted')
    this.#abort.abort()
  }

  get #liveText() {
    const { liveText } = this.thread
    return liveText?.turnId === this.id ? liveText : undefined
  }

  /** Types out a script's text, as a model would. Resolves to its key. */
  async #type(text: string) {
    if (this.#liveText) return this.#liveText.key
    const key = `${this.id}:trace:${++this.#texts}`
    for (const { index, 0: words } of text.matchAll(/(\S+\s*){1,3}/g)) {
      await this.pause(this.paceMs * 0.3)
      const soFar = text.slice(0, index + words.length)
      this.thread.liveText = { turnId: this.id, key, text: soFar, revision: ++this.#revision }
      this.thread.notify()
    }
    return key
  }

  #storeLiveText() {
    if (this.#liveText) this.#store(this.#liveText.key, this.#liveText.text)
  }

  #store(key: string, text: string) {
    if (this.#liveText) this.thread.liveText = undefined
    this.record({ kind: 'text', sender: 'agent', key, text })
  }

  #end(state: TurnEnding) {
    this.thread.activeTurn = undefined
    this.record({ kind: 'turn', state })
  }
}
