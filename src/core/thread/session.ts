import type { Address } from 'viem'
import type { PlaygroundError } from '../base/errors.ts'
import type { LiveText, ThreadEvent } from './events.ts'
import type { Outcome, Told } from './outcome.ts'
import type { Batch, Payload, RequestStep } from './request.ts'
import type { BackendSimulation } from './simulation.ts'

/** Which App a turn is for. A name can repeat across platforms, so the id is sent when known. */
export interface AppTarget {
  name?: string | undefined
  id?: string | undefined
}

export interface WalletState {
  address: Address
  chainId: number
}

export interface TurnInput {
  text: string
  app: AppTarget
  model?: string | undefined
  wallet?: WalletState | undefined
}

/** A turn's request, frozen so that a retry is the very same request. */
export interface PreparedTurn {
  key: string
  body: string
}

export interface Page {
  events: ThreadEvent[]
  /** Where the next read starts. It is stored together with the events. */
  cursor?: string | undefined
}

export type Link =
  /** `shared`: another tab is the thread's one reader, and passes on what it reads. */
  | { state: 'idle' | 'live' | 'polling' | 'shared' }
  | { state: 'reconnecting' | 'ended'; error: PlaygroundError }

export interface Follower {
  signal: AbortSignal
  /** Read as it goes. While false, the thread is read by short polls that hold no connection. */
  streams?: (() => boolean) | undefined
  cursor(): string | undefined
  onPage(page: Page): void
  onLiveText(liveText: LiveText): void
  onLink(link: Link): void
}

/** The backend's leave to open the wallet for one step. It is given once. */
interface Attempt {
  id: string | undefined
  /** What to send. Absent when leave is refused. */
  payload: Payload | undefined
  /** What to send along with it, where leave was asked for a bundle. */
  rest?: Payload[] | undefined
}

/** One conversation on a backend. */
export interface BackendSession {
  /** `prompts` is how many messages the user has in the thread so far. */
  prepareTurn(input: TurnInput, prompts: number): PreparedTurn
  startTurn(turn: PreparedTurn, cursor: string | undefined): Promise<Page>
  interrupt(turnId: string): Promise<void>
  /** Delivers the conversation until the signal aborts. Rejects only when retrying is no use. */
  follow(follower: Follower): Promise<void>
  rename(title: string): Promise<void>
  delete(): Promise<void>
  simulate(batch: Batch): Promise<BackendSimulation>
  /** The backend's present view of a step. */
  readStep(step: RequestStep): Promise<RequestStep>
  /** With `rest`, the attempt is for the whole batch as one bundle. */
  openAttempt(step: RequestStep, attemptKey: string, rest?: RequestStep[]): Promise<Attempt>
  /**
   * Tells the App whatever it does not yet know of the outcome. Safe to repeat. Resolves to what
   * it has now heard of each step, or to `later` where the protocol has no way to say how things
   * stand until they have ended.
   */
  report(outcome: Outcome): Promise<(Told | undefined)[] | 'later'>
  /** Present where any request may consume events, which then go to the listener. */
  listen?(onPage: (page: Page) => void): void
  /** Present where staged calls can be signed although the App has not asked for it. */
  requestStaged?(
    staged: { id: string; label: string | undefined; payload: Payload }[],
  ): RequestStep[]
}

export type WalletRequests = Pick<BackendSession, 'readStep' | 'openAttempt' | 'report'>

/** A session that makes no request, and grants no attempt, so that no wallet can open for it. */
export function refusingSession(refuse: () => never): BackendSession {
  const reject = async () => refuse()
  return {
    prepareTurn: refuse,
    startTurn: reject,
    interrupt: reject,
    follow: reject,
    rename: reject,
    delete: reject,
    simulate: reject,
    readStep: reject,
    openAttempt: reject,
    report: reject,
  }
}
