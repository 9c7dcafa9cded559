import type { ConversationState } from '#core/thread/conversation.ts'
import type { Entry } from '#core/thread/events.ts'
import { isModelFailure } from '#core/thread/model-failure.ts'
import { toolTitle } from '#core/thread/thread.ts'
import type { Terminal } from './terminal.ts'

interface Passage {
  shown: string
  isFinished: boolean
}

/**
 * Prints a conversation as it grows, each word once. The App's words are indented, so that they
 * cannot pass for a line of ours.
 */
export class TurnPrinter {
  #terminal: Terminal
  #seen = new WeakSet<object>()
  #passages = new Map<string, Passage>()
  #lines = new Map<string, string>()
  #latest: Passage | undefined

  constructor(terminal: Terminal) {
    this.#terminal = terminal
  }

  print({ thread, liveTexts }: ConversationState): void {
    for (const entry of [...thread.turns.values()].flatMap((turn) => turn.entries)) {
      if (this.#seen.has(entry)) continue
      this.#seen.add(entry)
      if (entry.type === 'message' && entry.sender === 'agent') {
        this.#say(entry.key, entry.text, !entry.streaming, entry.endsDrafts)
      } else this.#note(entry)
    }
    for (const { key, text } of liveTexts.values()) this.#say(key, text, false)
  }

  #say(key: string, raw: string, isFinished: boolean, mayRepeat = false): void {
    const text = (isFinished ? this.#terminal.clean(raw) : this.#terminal.cleanSoFar(raw)).trim()
    if (!text) return
    // Live text and the message that it becomes need not share a key.
    const continues = (passage: Passage) =>
      (!passage.isFinished || (mayRepeat && passage === this.#latest)) &&
      text.startsWith(passage.shown)
    const known = this.#passages.get(key) ?? [...this.#passages.values()].findLast(continues)
    if (!isFinished && (known ?? this.#latest)?.shown.startsWith(text)) return

    const isRewritten = known && !text.startsWith(known.shown)
    // Printing each state of a text that keeps changing would repeat it many times over.
    if (isRewritten && !isFinished) return
    const passage = known && !isRewritten ? known : { shown: '', isFinished }
    if (passage !== this.#latest && text !== passage.shown) this.#terminal.endLine()
    if (isRewritten) {
      this.#terminal.endLine()
      this.#terminal.line('The App rewrote that:')
    }
    this.#indent(text.slice(passage.shown.length))
    this.#latest = Object.assign(passage, { shown: text, isFinished })
    this.#passages.set(key, passage)
  }

  #indent(text: string): void {
    if (!text) return
    const { isMidLine } = this.#terminal
    const whole = isMidLine ? text : `\n${text.trimStart()}`
    this.#terminal.write(whole.replace(/\n(?!\n)/g, '\n  ').slice(isMidLine ? 0 : 1))
  }

  #note(entry: Entry): void {
    const line = this.#describe(entry)
    if (!line || this.#lines.get(entry.key) === line) return
    this.#lines.set(entry.key, line)
    this.#terminal.endLine()
    this.#terminal.line(line)
  }

  #describe(entry: Entry): string | undefined {
    const inline = (text = '', limit?: number) => this.#terminal.inline(text, limit)
    switch (entry.type) {
      case 'tool': {
        const rest = entry.status === 'failed' ? inline(entry.error) : inline(entry.args, 80)
        return `[tool ${entry.status}] ${inline(toolTitle(entry))} ${rest}`.trimEnd()
      }
      case 'task':
        return `[sub-agent ${entry.status}] ${inline(entry.label ?? entry.app)}`.trimEnd()
      case 'message':
        // A model's failure ends the command, which says so itself.
        return entry.sender === 'user' || isModelFailure(entry)
          ? undefined
          : `[${entry.sender}] ${inline(entry.text, 2000)}`
      case 'note':
        return `[note] ${inline(entry.text)}`
      case 'raw':
        return entry.malformed ? `[unreadable event] ${inline(entry.name)}` : undefined
    }
  }
}
