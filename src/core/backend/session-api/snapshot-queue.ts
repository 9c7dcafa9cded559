import { PlaygroundError } from '../../base/errors.ts'
import { stringifyJson } from '../../base/json.ts'
import type { LiveText } from '../../thread/events.ts'
import type { Page } from '../../thread/session.ts'
import type { BackendOptions } from '../backend.ts'
import type { Http, HttpRequest } from '../http.ts'
import { SnapshotReader, snapshotSchema } from './snapshot-reader.ts'

interface Options extends Pick<BackendOptions, 'lock'> {
  http: Http
  name: string
  stateRequest(): HttpRequest
  createRequest(): HttpRequest
}

/**
 * Reading a snapshot drains the session's events, so each reaches exactly one response. Requests
 * therefore go one at a time, across tabs too, are never cancelled, and all reach the listener.
 */
export class SnapshotQueue {
  readonly reader = new SnapshotReader()
  onPage: (page: Page) => void = () => {}
  onLiveText: (liveText: LiveText) => void = () => {}
  /** About how many characters the last snapshot had. */
  size = 0
  /** How many of those were a reply that is still being written. */
  liveSize = 0
  #options: Options
  #tail: Promise<unknown> = Promise.resolve()
  #readAt = 0

  constructor(options: Options) {
    this.#options = options
  }

  /** Runs `work` with the session to itself. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const { lock, name } = this.#options
    const result = this.#tail.then(() => (lock ? lock(`queue:${name}`, work) : work()))
    this.#tail = result.catch(() => undefined)
    return result
  }

  /** For use inside `exclusively`. Resolves to whether the backend has any of the transcript. */
  async exchange(request: HttpRequest): Promise<boolean> {
    const snapshot = await this.#options.http.json(request, snapshotSchema)
    this.size = stringifyJson(snapshot).length
    if (!snapshot.messages?.length) return false
    const { events, liveText } = this.reader.read(snapshot)
    this.#readAt = Date.now()
    this.liveSize = liveText?.text.length ?? 0
    if (events.length > 0) this.onPage({ events })
    if (liveText) this.onLiveText(liveText)
    return true
  }

  /** For use inside `exclusively`, on a session that has had a turn. */
  async readState(): Promise<void> {
    const { http, stateRequest, createRequest } = this.#options
    if (await this.exchange(stateRequest())) return
    // An idle session leaves memory. Creating it brings it back, but would reset a live one.
    await http.text(createRequest())
    if (await this.exchange(stateRequest())) return
    throw new PlaygroundError('thread-gone', 'The backend no longer has this thread.', {
      hint: 'It stays readable here. Start a new thread to go on.',
    })
  }

  refresh({ unlessWithinMs = 0 } = {}): Promise<void> {
    return this.exclusively(async () => {
      if (Date.now() - this.#readAt >= unlessWithinMs) await this.readState()
    })
  }
}
