import type { Server } from 'node:http'
import { shorten } from '#core/base/format.ts'
import type { Build, PluginRun, ToolAnswer, ToolRequest } from '../../plugins/plugin.ts'
import type { Deck } from '../deck.ts'
import { Keyring, standInFor } from './keyring.ts'
import { type Answered, type Asked, playResponse, tapeRequest, tapeResponse } from './messages.ts'
import { playExchanges } from './play-exchanges.ts'
import { startRefusingProxy } from './refusing-proxy.ts'
import { askVendor, largestBodyMb, startRelay } from './relay.ts'
import { noAnswer } from './section.ts'

type Vendor = { endpoint: string; url: URL }
type Heard = { vendor: Vendor; askedAt: string; asked: Asked; answered?: Answered }

/** Stands between the plugin and its vendors for one run, and records or answers. */
export class Vendors {
  readonly #deck: Deck
  readonly #env: Record<string, string>
  readonly #secrets: Record<string, string>
  readonly #over = new AbortController()
  readonly #servers: { stop(): Promise<void> }[] = []
  /** By the relay's own origin. */
  readonly #relays = new Map<string, { server: Server; vendor: Vendor }>()
  readonly #heard: Heard[] = []
  readonly #arguments: string[] = []
  readonly #said: Buffer[] = []
  readonly #player: ReturnType<typeof playExchanges>
  #knownKeys: Keyring | undefined
  #build: Build | undefined
  #run: Promise<PluginRun> | undefined

  /** `env` is the plugin's environment, and `secrets` its filled slots. */
  constructor(deck: Deck, env: Record<string, string>, secrets: Record<string, string>) {
    this.#deck = deck
    this.#env = env
    this.#secrets = secrets
    this.#player = playExchanges(deck, {
      inArguments: (value) => this.#arguments.some((text) => text.includes(value)),
      isGiven: (value) =>
        this.#said.some((body) => body.includes(value)) || !!this.#build?.spells(value),
    })
  }

  /** Spelling out every key is slow, and a replay that calls no tool has no use for them. */
  get #keyring(): Keyring {
    if (this.#knownKeys) return this.#knownKeys
    const { endpoints } = this.#deck
    this.#knownKeys = new Keyring({ ...without(this.#env, endpoints), ...this.#standIns() })
    this.#knownKeys.learnSlots(without(this.#secrets, endpoints))
    return this.#knownKeys
  }

  /** Runs a tool in this run's own process. A replay gives it stand-ins, and never a real key. */
  async call(build: Build, request: ToolRequest): Promise<ToolAnswer> {
    const { mode, endpoints } = this.#deck
    this.#over.signal.throwIfAborted()
    this.#build = build
    this.#arguments.push(request.args)
    this.#run ??= this.#start(build)
    const secrets = mode === 'replay' ? this.#standIns() : without(request.secrets, endpoints)
    this.#keyring.learnSlots(secrets)
    const answer = await build.call({
      ...request,
      secrets,
      run: await this.#run,
      onUpdate: (json) => request.onUpdate?.(this.#withoutRelays(json)),
    })
    return answer.ok
      ? { ok: true, json: this.#withoutRelays(answer.json) }
      : { ok: false, error: this.#withoutRelays(answer.error) }
  }

  async close(): Promise<void> {
    this.#over.abort()
    await this.#run?.catch(() => undefined)
    await Promise.all(this.#servers.map(({ stop }) => stop()))
    if (this.#deck.mode === 'replay') return this.#player.close()
    const { hide, held: keys } = this.#keyring
    if (keys.length + this.#heard.length === 0) return
    // Only now is every key known, such as one that a later answer issued.
    const exchanges = this.#heard.map(({ vendor, askedAt, asked, answered }) => ({
      endpoint: vendor.endpoint,
      askedAt,
      request: tapeRequest(asked, vendor.url.pathname, hide),
      response: answered ? tapeResponse(answered, hide) : (noAnswer as typeof noAnswer),
    }))
    this.#deck.tape.vendors = { keys, exchanges }
  }

  conceal(json: string): string {
    return this.#keyring.hideTelling(json)
  }

  #standIns(): Record<string, string> {
    const names = this.#deck.tape.vendors?.keys ?? []
    return Object.fromEntries(names.map((name) => [name, standInFor(name)]))
  }

  /** A relay's port is new in each run, and an App's error may quote it. */
  #withoutRelays(text: string): string {
    return text.replace(
      /http:\/\/127\.0\.0\.1:\d+/g,
      (url) => this.#relays.get(url)?.vendor.url.origin ?? url,
    )
  }

  async #start({ manifest }: Build): Promise<PluginRun> {
    const deck = this.#deck
    const pointed: Record<string, string> = {}
    for (const [endpoint, written] of Object.entries(deck.endpoints)) {
      const vendor = { endpoint, url: new URL(written) }
      const relay = await startRelay({
        answer: (asked, left) => this.#answer(vendor, asked, left),
        onTooLarge: () => this.#tooLarge(vendor),
      })
      this.#servers.push(relay)
      this.#relays.set(relay.url, { server: relay.server, vendor })
      // An App joins its paths to this, so it ends just as the journey's does.
      pointed[endpoint] = written.replace(/^\w+:\/\/[^/]*/, relay.url)
    }
    const over = this.#over.signal
    if (deck.mode === 'record') {
      const direct = [this.#env.no_proxy || this.#env.NO_PROXY || [], '127.0.0.1'].flat().join()
      return { env: { ...inBothCases({ NO_PROXY: direct }), ...pointed }, over }
    }
    const proxy = await startRefusingProxy(
      (origin) => this.#relays.get(origin)?.server,
      (host) => this.#refuse(host),
    )
    this.#servers.push(proxy)
    const { url } = proxy
    const env = {
      ...Object.fromEntries(manifest.secrets.map(({ name }) => [name, null])),
      ...this.#standIns(),
      ...inBothCases({ HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: null }),
    }
    return { env: { ...env, ...pointed }, over }
  }

  #refuse(host: string): string {
    const words = `The App tried to reach ${shorten(this.#keyring.hide(host), 200)}, which a replay refuses. Have the App take that URL from a variable, and name it in the journey's x_endpoints.`
    this.#deck.misfit(words)
    return words
  }

  #tooLarge({ endpoint }: Vendor): void {
    this.#deck.misfit(
      `A message between the App and ${endpoint} is over ${largestBodyMb} MB, which is the limit for a tape.`,
    )
  }

  async #answer(vendor: Vendor, asked: Asked, left: AbortSignal): Promise<Answered | undefined> {
    this.#keyring.learnRequest(asked)
    if (this.#deck.mode === 'record') return this.#record(vendor, asked, left)
    const request = tapeRequest(asked, vendor.url.pathname, this.#keyring.hide)
    const response = this.#player.play(vendor.endpoint, request)
    if (response === noAnswer) return undefined
    const answered = playResponse(response ?? { status: 404, text: 'This is not on the tape.' })
    this.#said.push(answered.body)
    return answered
  }

  async #record(vendor: Vendor, asked: Asked, left: AbortSignal): Promise<Answered | undefined> {
    const heard: Heard = { vendor, askedAt: new Date().toISOString(), asked }
    this.#heard.push(heard)
    const answered = await askVendor(vendor.url.origin, asked, left).catch(() => null)
    if (answered === undefined) this.#tooLarge(vendor)
    if (!answered) return undefined
    heard.answered = answered
    this.#keyring.learnResponse(answered)
    // The App gets what a replay will give it, but for the keys and cookies that the vendor needs back.
    const played = playResponse(tapeResponse(answered, (text) => text))
    const cookies = answered.headers['set-cookie'] ?? []
    return { ...played, headers: { ...played.headers, 'set-cookie': cookies } }
  }
}

const without = (values: Record<string, string>, names: object) =>
  Object.fromEntries(Object.entries(values).filter(([name]) => !Object.hasOwn(names, name)))

const inBothCases = (variables: PluginRun['env']) =>
  Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => [
      [name, value],
      [name.toLowerCase(), value],
    ]),
  )
