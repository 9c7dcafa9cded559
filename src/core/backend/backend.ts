import type { Address, Hex } from 'viem'
import type { PlaygroundError } from '../base/errors.ts'
import type { Outcome, Told } from '../commit/commit-record.ts'
import type { LiveText, Route, ThreadEvent } from '../thread/events.ts'
import type { Protocol } from '../thread/protocols.ts'
import type { Batch, Payload, RequestStep } from '../thread/request.ts'
import type { BackendSimulation } from '../thread/simulation.ts'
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

export interface SavedSession {
  sessionId: string
  title: string | undefined
  updatedAt: number
}

/** A tool as the model sees it. */
export interface ToolDescriptor {
  name: string
  description: string | undefined
  /** The JSON Schema of its arguments, as text. */
  schema: string | undefined
}

export interface ToolRunRequest {
  app: AppTarget
  name: string
  /** A JSON object, which is sent as it was written. */
  args: string
  /** Only a plugin on the sandbox can be told of one. */
  wallet?: Address | undefined
  signal?: AbortSignal | undefined
}

/** What came of running one tool. A tool that could not be run is an error instead. */
export interface ToolRun {
  /** The text that it answered with, if any. */
  result: string | undefined
  /** Present when the tool failed. */
  error: string | undefined
  routes: Route[] | undefined
  durationMs: number
}

/** An App's secret slots. Values go in and never come back. */
export interface Secrets {
  /** A guest may not use them. */
  needsWalletSignIn: boolean
  /** The names of the slots that hold a value. */
  filled(app: AppTarget, token: string | undefined): Promise<string[]>
  fill(app: AppTarget, values: Record<string, string>, token: string | undefined): Promise<void>
}

/** What a protocol has and lacks, so that the page can say so without knowing which it is. */
interface Abilities {
  /** Without it, the calls that sign in do nothing over the network and threads have no owner. */
  signIn: boolean
  /** The list of Apps is meant to be whole, so that being absent from it says something. */
  listsApps: boolean
  /** A turn may go to `autoApp`, which leaves the choice of App to the backend. */
  auto: boolean
  /** A wallet's outcome can be reported only with an account token. */
  reportNeedsToken: boolean
  defaultApp: string
}

/** Every protocol hides behind this. Features go by `abilities`, and show `protocol` only as a name. */
export interface Backend {
  url: string
  protocol: Protocol
  abilities: Abilities
  listApps(token?: string): Promise<AppDescriptor[]>
  listModels(): Promise<string[]>
  /** Puts the App's key to a read. It rejects with `key-refused` if that shows the key to be wrong. */
  tryKey?(app: AppTarget): Promise<void>
  signInAsGuest(): Promise<Identity>
  signInWithWallet?(wallet: SignInWallet): Promise<Identity>
  listSessions?(token: string): Promise<SavedSession[]>
  listTools?(app: AppTarget, token: string): Promise<ToolDescriptor[]>
  runTool?(request: ToolRunRequest, token: string): Promise<ToolRun>
  /** Absent where the playground cannot fill them, which is not to say that the backend has none. */
  secrets?: Secrets
  /** `app` is the thread's App, whose key its requests carry until a turn names another. */
  session(sessionId: string, credential: Credential, app?: AppTarget): BackendSession
}

export interface Credential {
  /** Read for each request, since a wallet's token is renewed. Absent once the identity is gone. */
  token(): string | undefined
  onRefused?(token: string): void
}

export interface BackendOptions {
  url: string
  /**
   * The key of the App that a request is for. Catalogs ask with no App. It is read for each request,
   * so that a key added later opens a thread that is already on screen.
   */
  appKey?: (app?: AppTarget) => string | undefined
  /** Every key that is held, so that the list of Apps has all that they open. */
  appKeys?: () => string[]
  /** For a request to sign that names no chain, and comes before any turn of this visit. */
  walletChainId?: () => number | undefined
  /** From Aomi's own sign-in. Later session API backends want it for reports and secrets. */
  accountToken?: () => string | undefined
  /** Runs `work` once no other tab is running any under this name. Absent where there are no tabs. */
  lock?: <Result>(
    name: string,
    work: () => Promise<Result>,
    signal?: AbortSignal,
  ) => Promise<Result>
  /** The page's origin, to which a browser's tokens are bound. Absent on the command line. */
  pageOrigin?: string | undefined
  clientId?: string | undefined
  fetch?: typeof fetch
  /** How long a stream may say nothing before we check that it is not being held back. */
  silenceMs?: number
}
