import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Address } from 'viem'
import type { Call } from '../chain/chain.ts'
import { simulateCalls } from '../chain/simulate-calls.ts'
import { createDecks } from '../tape/decks.ts'
import type { App } from './app.ts'
import type { BatchRequest } from './batch-request.ts'
import { createHost, type Host } from './host.ts'
import type { Ledger } from './ledger.ts'
import type { SignatureRequest } from './signature-request.ts'
import { Signatures } from './signatures.ts'
import type { Happening, Thread } from './thread.ts'
import { TurnWriter } from './turn-writer.ts'

export type Engine = ReturnType<typeof createEngine>
type Speaker = {
  app: App
  wallet: Address | undefined
  walletChainId: number | undefined
  model: string | undefined
  /** Every prompt and answer is stored in its place, and never late. */
  tidy?: boolean
  /** Nothing follows the wallet's requests. The wire settles them, and calls `wake`. */
  unwatched?: boolean
}
type Ending = { id: string; outcomes: Happening[]; answer(host: Host): Promise<string> }

/** No language model is behind these. They differ only in whether they pause between steps. */
export const models = ['scripted', 'scripted-instant']

/** A run's report holds all that is wanted of it, once its last reads are over. */
const endedRunsKept = 50

function titleFor(prompt: string) {
  // A thread called "Send …" would pass for the Send button in a script that finds it by name.
  const line = prompt
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^send\b/i, 'Transfer')
    .replace(/(0x[0-9a-f]{4})[0-9a-f]{32}([0-9a-f]{4})/gi, '$1…$2')
  const letters = [...line]
  return letters.length > 60 ? `${letters.slice(0, 59).join('')}…` : line
}

function consistsOf({ steps }: BatchRequest, from: Address, calls: Call[]) {
  const spell = (sender: Address, { to, value, data }: Call) =>
    `${sender} ${to} ${value} ${data}`.toLowerCase()
  return (
    `${steps.map(({ call }) => spell(call.from, call))}` ===
    `${calls.map((call) => spell(from, call))}`
  )
}

/** Runs Apps in threads. Each wire protocol is a view of this. */
export function createEngine({ ledger, paceMs }: { ledger: Ledger; paceMs: number }) {
  /** A thread keeps a lent ledger after its loan, so that it can never act on the user's chain. */
  const lent = new Map<string, Ledger>()
  const ledgerOf = (threadId: string) => lent.get(threadId) ?? ledger
  const endpointsOfRuns = new Map<string, Record<string, string>>()
  const signatures = new Signatures()
  const decks = createDecks()
  const threadsByUser = new Map<string, Map<string, Thread>>()

  function threadsOf(userId: string) {
    const threads = threadsByUser.get(userId) ?? new Map<string, Thread>()
    threadsByUser.set(userId, threads)
    return threads
  }

  const threadsWith = (id: string) =>
    [...threadsByUser.values()].flatMap((threads) => threads.get(id) ?? [])

  const endedRuns: string[] = []
  /** Every ended loan's chain refuses all requests, so one can stand for those that are forgotten. */
  let refusing: Ledger | undefined

  function endRun(threadId: string, own: Ledger) {
    endpointsOfRuns.delete(threadId)
    for (const thread of threadsWith(threadId)) thread.close()
    refusing ??= own
    endedRuns.push(threadId)
    for (const id of endedRuns.splice(0, endedRuns.length - endedRunsKept)) {
      lent.set(id, refusing)
      for (const threads of threadsByUser.values()) threads.delete(id)
    }
    return own.settlement.stop()
  }

  function beginTurn(thread: Thread, id: string, speaker: Speaker): Host {
    const { app, model } = speaker
    thread.deck ??= decks.of(thread.id)
    thread.endpoints ??= endpointsOfRuns.get(thread.id)
    const { chain, settlement } = ledgerOf(thread.id)
    const turn = new TurnWriter(thread, id, app.own || model === 'scripted-instant' ? 0 : paceMs)
    const onBatch = (batch: BatchRequest) => {
      const { callId, steps } = batch
      const { name } = batch.toolCall
      const onSettled = () =>
        followUp(thread, speaker, batch, {
          id: (steps.length === 1 && steps[0]?.id) || batch.id,
          outcomes: steps.map((step) => ({ kind: 'wallet-outcome', callId, name, step })),
          answer: (host) => app.followUp(host, batch),
        })
      if (!speaker.unwatched) settlement.watch({ thread, batch, onSettled })
    }
    const onSignatureRequest = (request: SignatureRequest) =>
      speaker.unwatched ||
      signatures.watch(request, () =>
        followUp(thread, speaker, request, {
          id: request.id,
          outcomes: [{ kind: 'signature-outcome', request }],
          answer: (host) => app.afterSignature(host, request),
        }),
      )
    return createHost({ ...speaker, turn, chain, appName: app.name, onBatch, onSignatureRequest })
  }

  async function followUp(
    thread: Thread,
    speaker: Speaker,
    settled: BatchRequest | SignatureRequest,
    ending: Ending,
  ) {
    settled.followUp = 'running'
    thread.notify()
    while (thread.activeTurn) await thread.nextChange(1000)
    if (thread.closed) return
    const id = `broadcast-terminal:${ending.id}`
    for (const outcome of ending.outcomes) thread.append(id, outcome)
    const host = beginTurn(thread, id, speaker)
    await host.turn.run(() => ending.answer(host), { answerKey: `${id}:response` })
    settled.followUp = 'done'
    thread.notify()
  }

  return {
    /** The user's. A thread's own is in `ledgerOf`. */
    chain: ledger.chain,
    ledgerOf,
    signatures,
    decks,
    threadsOf,
    threadsWith,
    knows: (threadId: string) => lent.has(threadId) || threadsWith(threadId).length > 0,

    /** Puts a thread that is yet to begin on another chain. Returns the way to end it. */
    seat(threadId: string, own: Ledger) {
      lent.set(threadId, own)
      endpointsOfRuns.set(threadId, {})
      return () => endRun(threadId, own)
    },

    /** Gives a seated thread its journey's `x_endpoints`. Says whether there is one. */
    point: (threadId: string, endpoints: Record<string, string>) =>
      endpointsOfRuns.has(threadId) && !!endpointsOfRuns.set(threadId, endpoints),

    /** Simulates for a client, which need not be signed in. A sabotaged batch keeps its story. */
    async simulate(threadId: string, from: Address, calls: Call[]) {
      const { chain, faucet } = ledgerOf(threadId)
      await faucet.fund(from)
      const sabotaged = threadsWith(threadId)
        .flatMap(({ batches }) => batches)
        .findLast(
          (batch) => batch.sabotage === 'repeat-the-review' && consistsOf(batch, from, calls),
        )
      return sabotaged?.dryRun.simulation ?? simulateCalls(chain, from, calls)
    },

    deleteThread(userId: string, thread: Thread) {
      threadsOf(userId).delete(thread.id)
      thread.close()
    },

    /** Starts a turn in an idle thread, and returns its id while it runs. */
    startTurn(thread: Thread, prompt: string, speaker: Speaker) {
      const id = `turn_${randomUUID()}`
      const earlier = thread.log.filter((entry) => entry.kind === 'text' && entry.sender === 'user')
      // Every second turn is as untidy as a hosted one: the prompt and the answer are stored late.
      const untidy = !speaker.tidy && !speaker.app.own && earlier.length % 2 === 1
      const host = beginTurn(thread, id, speaker)
      const script = async () => {
        if (untidy) await sleep(0)
        thread.append(id, { kind: 'text', sender: 'user', key: `${id}:user`, text: prompt })
        if (speaker.wallet) await ledgerOf(thread.id).faucet.fund(speaker.wallet)
        if (thread.title === undefined) {
          thread.title = titleFor(prompt)
          thread.append(id, { kind: 'title', title: thread.title })
        }
        return speaker.app.reply(host, prompt)
      }
      void host.turn.run(script, { lateAnswer: untidy })
      return id
    },

    /** Gives the App a turn with no prompt, as soon as the thread is idle. */
    async wake(thread: Thread, speaker: Speaker, answer: Ending['answer']) {
      while (thread.activeTurn) await thread.nextChange(1000)
      if (thread.closed) return
      const host = beginTurn(thread, `turn_${randomUUID()}`, speaker)
      await host.turn.run(() => answer(host), {})
    },

    async stop() {
      for (const threads of threadsByUser.values()) {
        for (const thread of threads.values()) thread.close()
      }
      signatures.stop()
      await decks.stop()
      await ledger.settlement.stop()
    },
  }
}

export const modelsOf = (app: App) => app.own?.models ?? models
