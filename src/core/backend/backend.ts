import type { Address, Hex } from 'viem'
import type { Route } from '../thread/events.ts'
import type { Protocol } from '../thread/protocols.ts'
import type { AppTarget, BackendSession, WalletState } from '../thread/session.ts'
import type { AppDescriptor } from './apps.ts'

/** Who the backend takes us for. Signing in as a guest makes a new user every time. */
export interface Identity {
  userId: string
  token: string
  /** In milliseconds. Absent when the backend does not say. */
  expiresAt?: number | undefined
  /** Absent for a guest. */
  address?: Address | undefined
}

export interface SignInWallet extends WalletState {
  signMessage(message: string): Promise<Hex>
}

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
  /** The wallet that can sign in as the same user again. A guest has none. */
  wallet?(): Address | undefined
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
