import { createStore } from 'zustand/vanilla'
import type { ThreadEvent } from '../../thread/events.ts'
import type { Recording } from '../../thread/recording/recording.ts'

/** Nobody wants to watch the minutes that a user spent reading. */
const longestPauseMs = 2500
const sameMomentMs = 30
const tickMs = 40
const unseen: ThreadEvent['type'][] = [
  'facts',
  'description',
  'wallet',
  'title',
  'turn',
  'unstaged',
  'staged-only',
]

/** What a press of Step shows. */
export interface Scene {
  /** When it appears, on the player's clock. */
  at: number
  events: ThreadEvent[]
}

function scenesOf({ frames }: Pick<Recording, 'frames'>): Scene[] {
  const scenes: Scene[] = []
  let lastMs = 0
  for (const { ms, events } of frames) {
    const last = scenes.at(-1)
    if (last && (ms - lastMs < sameMomentMs || events.every(({ type }) => unseen.includes(type)))) {
      for (const event of events) last.events.push(event)
      continue
    }
    const pause = Math.min(Math.max(ms - lastMs, sameMomentMs), longestPauseMs)
    scenes.push({ at: last ? last.at + pause : 0, events: [...events] })
    lastMs = ms
  }
  return scenes
}

interface PlayerState {
  time: number
  /** How many scenes are on screen. */
  shown: number
  isPlaying: boolean
  speed: number
  /** A log only grows, so going back starts a new one. This counts them. */
  take: number
}

/** The clock of a replay. */
export class Player {
  readonly scenes: Scene[]
  readonly duration: number
  readonly store
  #timer: ReturnType<typeof setInterval> | undefined

  constructor(recording: Pick<Recording, 'frames'>) {
    this.scenes = scenesOf(recording)
    this.duration = this.scenes.at(-1)?.at ?? 0
    const shown = Math.min(1, this.scenes.length)
    this.store = createStore<PlayerState>(() => ({
      time: 0,
      shown,
      isPlaying: false,
      speed: 1,
      take: 0,
    }))
  }

  play(): void {
    if (this.#timer) return
    if (this.store.getState().time >= this.duration) this.seek(0)
    let last = Date.now()
    this.#timer = setInterval(() => {
      const { time, speed } = this.store.getState()
      const now = Date.now()
      this.seek(time + Math.max(0, now - last) * speed)
      last = now
      if (this.store.getState().time >= this.duration) this.pause()
    }, tickMs)
    this.store.setState({ isPlaying: true })
  }

  pause(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
    this.store.setState({ isPlaying: false })
  }

  seek(to: number): void {
    const time = Math.min(Math.max(to, 0), this.duration)
    const shown = this.scenes.findLastIndex(({ at }) => at <= time) + 1
    this.store.setState((before) => ({
      time,
      shown,
      take: before.take + (time < before.time ? 1 : 0),
    }))
  }

  step(by: 1 | -1): void {
    this.pause()
    const { shown } = this.store.getState()
    this.seek(this.scenes[Math.max(0, shown - 1 + by)]?.at ?? this.duration)
  }
}
