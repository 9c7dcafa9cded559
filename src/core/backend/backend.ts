import type { Address, Hex } from 'viem'
import type { PlaygroundError } from '../errors.ts'
import type { Draft, ThreadEvent } from '../thread/events.ts'
import type { Outcome } from '../transactions/commit-record.ts'
import type { Batch, Payload, RequestStep } from '../transactions/request.ts'
import type { BackendSimulation } from '../transactions/simulation.ts'
import type { AppDescriptor, AppTarget } from './apps.ts'

/** Who the backend takes us for. Signing in as a guest makes a new user every time. */
export interface Identity {
  userId: string
  token: string
  /** In milliseconds. Absent when the backend does not say. */
  expiresAt?: number | undefined
  /** Absent for a guest. */
  address?: Address | undefined
}

export interface WalletState {
  address: Address
  chainId: number
}

export interface SignInWallet extends WalletState {
  signMessage(message: string): Promise<Hex>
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
  | { state: 'idle' | 'live' | 'polling' }
  | { state: 'reconnecting' | 'ended'; error: PlaygroundError }

export interface Follower {
  signal: AbortSignal
  cursor(): string | undefined
  onPage(page: Page): void
  onDraft(draft: Draft): void
  onLink(link: Link): void
}

/** The backend's leave to open the wallet for one step. It is given once. */
export interface Attempt {
  id: string | undefined
  /** What to send. Absent when leave is refused. */
  payload: Payload | undefined
}

/** One conversation on a backend. */
export interface BackendSession {
  prepareTurn(input: TurnInput): PreparedTurn
  startTurn(turn: PreparedTurn, cursor: string | undefined): Promise<Page>
  interrupt(turnId: string): Promise<void>
  /** Delivers the conversation until the signal aborts. Rejects only when retrying is no use. */
  follow(follower: Follower): Promise<void>
  rename(title: string): Promise<void>
  delete(): Promise<void>
  simulate(batch: Batch): Promise<BackendSimulation>
  /** The backend's present view of a step. */
  readStep(step: RequestStep): Promise<RequestStep>
  openAttempt(step: RequestStep, attemptKey: string): Promise<Attempt>
  /** Tells the App whatever it does not yet know of the outcome. Safe to repeat. */
  report(outcome: Outcome): Promise<void>
}

export interface SavedSession {
  sessionId: string
  title: string | undefined
  updatedAt: number
}

/** Every protocol hides behind this. No feature knows which one it is talking to. */
export interface Backend {
  url: string
  listApps(token?: string): Promise<AppDescriptor[]>
  listModels(): Promise<string[]>
  signInAsGuest(): Promise<Identity>
  signInWithWallet(wallet: SignInWallet): Promise<Identity>
  listSessions(token: string): Promise<SavedSession[]>
  session(sessionId: string, credential: Credential): BackendSession
}

export interface Credential {
  /** Read for each request, since a wallet's token is renewed. Absent once the identity is gone. */
  token(): string | undefined
  onRefused?(token: string): void
}

export interface BackendOptions {
  url: string
  /** Read for each request, so that a key added later opens a thread that is already on screen. */
  appKey?: () => string | undefined
  /** The page's origin, to which a browser's tokens are bound. Absent on the command line. */
  pageOrigin?: string | undefined
  clientId?: string | undefined
  fetch?: typeof fetch
  /** How long a stream may say nothing before we check that it is not being held back. */
  silenceMs?: number
}
