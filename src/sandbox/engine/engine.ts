import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Address } from 'viem'
import type { Chain } from '../chain/chain.ts'
import type { Faucet } from '../chain/faucet.ts'
import type { App } from './app.ts'
import type { Batch } from './batch.ts'
import { createHost, type Host } from './host.ts'
import { Settlement } from './settlement.ts'
import type { Thread } from './thread.ts'
import { Turn } from './turn.ts'

export type Engine = ReturnType<typeof createEngine>
type Speaker = { app: App; wallet: Address | undefined; model: string | undefined }

/** There is no language model. The two differ only in whether they pause between steps. */
export const models = ['scripted', 'scripted-instant']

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

/** Runs Apps in threads. Each wire protocol is a view of this. */
export function createEngine(options: { chain: Chain; faucet: Faucet; paceMs: number }) {
  const { chain, faucet, paceMs } = options
  const settlement = new Settlement(chain)
  const threadsByUser = new Map<string, Map<string, Thread>>()

  function threadsOf(userId: string) {
    const threads = threadsByUser.get(userId) ?? new Map<string, Thread>()
    threadsByUser.set(userId, threads)
    return threads
  }

  function beginTurn(thread: Thread, id: string, speaker: Speaker): Host {
    const turn = new Turn(thread, id, speaker.model === 'scripted-instant' ? 0 : paceMs)
    const onBatch = (batch: Batch) =>
      settlement.watch({ thread, batch, onSettled: () => followUp(thread, batch, speaker) })
    return createHost({ turn, chain, appName: speaker.app.name, wallet: speaker.wallet, onBatch })
  }

  async function followUp(thread: Thread, batch: Batch, speaker: Speaker) {
    batch.followUp = 'running'
    while (thread.activeTurn) await thread.nextChange(1000)
    if (thread.closed) return
    const id = `broadcast-terminal:${batch.steps.length > 1 ? batch.id : batch.steps[0]?.id}`
    for (const step of batch.steps) {
      thread.append(id, { kind: 'wallet-outcome', callId: batch.callId, step })
    }
    const host = beginTurn(thread, id, speaker)
    await host.turn.run(() => speaker.app.followUp(host, batch), { answerKey: `${id}:response` })
    batch.followUp = 'done'
    thread.notify()
  }

  return {
    chain,
    faucet,
    settlement,
    threadsOf,

    deleteThread(userId: string, thread: Thread) {
      threadsOf(userId).delete(thread.id)
      thread.close()
    },

    /** Starts a turn in an idle thread, and returns its id while it runs. */
    startTurn(thread: Thread, prompt: string, speaker: Speaker) {
      const id = `turn_${randomUUID()}`
      const earlier = thread.log.filter((entry) => entry.kind === 'text' && entry.sender === 'user')
      // Every second turn is as untidy as a hosted one: the prompt and the answer are stored late.
      const untidy = earlier.length % 2 === 1
      const host = beginTurn(thread, id, speaker)
      const script = async () => {
        if (untidy) await sleep(0)
        thread.append(id, { kind: 'text', sender: 'user', key: `${id}:user`, text: prompt })
        if (speaker.wallet) await faucet.fund(speaker.wallet)
        if (thread.title === undefined) {
          thread.title = titleFor(prompt)
          thread.append(id, { kind: 'title', title: thread.title })
        }
        return speaker.app.reply(host, prompt)
      }
      void host.turn.run(script, { lateAnswer: untidy })
      return id
    },

    async stop() {
      for (const threads of threadsByUser.values()) {
        for (const thread of threads.values()) thread.close()
      }
      await settlement.stop()
    },
  }
}
