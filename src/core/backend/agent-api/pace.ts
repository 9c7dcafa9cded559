import type { Page } from '../../thread/session.ts'

const quickMs = 500
const slowMs = 5000
/** A turn that began before we looked, or that a report is about to wake, shows within this. */
const alertMs = 5000

/** How often to read a session by short polls: quickly while a turn runs, and slowly otherwise. */
export class Pace {
  #running = new Set<string | undefined>()
  #stirredAt = Date.now()

  stir(): void {
    this.#stirredAt = Date.now()
  }

  note({ events }: Page): void {
    for (const event of events) {
      if (event.id !== undefined) this.stir()
      if (event.type !== 'turn') continue
      if (event.state === 'running') this.#running.add(event.turnId)
      else this.#running.delete(event.turnId)
    }
  }

  get pauseMs(): number {
    return this.#running.size > 0 || Date.now() - this.#stirredAt < alertMs ? quickMs : slowMs
  }
}
