import type { ModelStep } from '#core/thread/model/model-step.ts'
import { modelFailure } from '#core/thread/model-failure.ts'
import { newCallId } from '../engine/thread.ts'
import type { TurnWriter } from '../engine/turn-writer.ts'
import type { Answer } from '../tape/model/taped-step.ts'
import { askModel, type Question, type Reply, type Words } from './ask-model.ts'
import type { Quirks } from './open-model.ts'
import { priceStep } from './price-step.ts'
import { explainFailure, type Failure, wantsVerifying } from './provider-failure.ts'
import type { Provider } from './providers.ts'
import { flawOf } from './reply-flaw.ts'

const mostTries = 3
const longestPauseMs = 60_000
const quirksOf = new WeakMap<Provider, Quirks>()

/** Asks for one reply that can be acted on, and keeps `step` true of the wait, the reply or the failure. */
export async function takeStep(
  provider: Provider,
  turn: TurnWriter,
  question: Question,
  step: ModelStep,
): Promise<Reply> {
  const quirks = quirksOf.get(provider) ?? {}
  quirksOf.set(provider, quirks)

  function show({ reasoning, text }: Words) {
    if (text !== step.text) turn.write(text)
    const state = text ? 'writing' : reasoning ? 'thinking' : 'waiting'
    Object.assign(step, { reasoning, text, state })
  }
  function end(state: ModelStep['state']) {
    step.state = state
    step.ms = Date.now() - step.startedAt
  }
  function fail(state: ModelStep['state'], { reason, advice }: Failure): never {
    end(state)
    step.problem = reason
    throw new Error(`${modelFailure} ${reason} ${advice}`)
  }

  async function askUntilAnswered(tries = 1): Promise<Reply> {
    try {
      return await askModel(provider, quirks, question, show)
    } catch (error) {
      turn.signal.throwIfAborted()
      if (wantsVerifying(error) && tries === 1) {
        quirks.hasNoSummaries = true
        return askUntilAnswered(2)
      }
      const failure = await explainFailure(provider, question, error)
      turn.signal.throwIfAborted()
      const pauseMs = failure.retry && (failure.retry.afterMs ?? 1000 * 2 ** tries)
      // Words that the user has read are not taken back for a second try's.
      if (!pauseMs || pauseMs > longestPauseMs || tries === mostTries || step.text) {
        return fail('failed', failure)
      }
      const next = `Asking again in ${Math.ceil(pauseMs / 1000)} s: try ${tries + 1} of ${mostTries}.`
      step.problem = `${failure.reason} ${next}`
      show({ reasoning: '', text: '' })
      turn.record({ kind: 'notice', text: step.problem })
      await turn.pause(pauseMs)
      return askUntilAnswered(tries + 1)
    }
  }

  const stop = () => end('stopped')
  turn.signal.addEventListener('abort', stop)
  try {
    const reply = await askUntilAnswered()
    delete step.problem
    Object.assign(step, await priceStep(provider, question.model, reply.usage))
    turn.signal.throwIfAborted()
    step.calls = reply.calls.map(({ name, args }) => ({ name, args }))
    const flaw = flawOf(provider, question, reply)
    if (flaw) fail(flaw.state, flaw)
    end(reply.calls.length > 0 ? 'called-tools' : 'answered')
    return reply
  } finally {
    turn.signal.removeEventListener('abort', stop)
  }
}

/** The same for a reply from a tape, which takes no time and costs nothing. */
export function takeTapedStep(
  answer: () => Answer,
  turn: TurnWriter,
  step: ModelStep,
): Pick<Reply, 'text' | 'calls' | 'message'> {
  Object.assign(step, {
    state: 'failed',
    ms: 0,
    tokens: { input: 0, cached: 0, output: 0 },
    cost: 0n,
  })
  const { text, calls } = answer()
  if (text) turn.write(text)
  Object.assign(step, {
    text,
    calls: [...calls],
    state: calls.length > 0 ? 'called-tools' : 'answered',
  })
  return { text, calls: calls.map((call) => ({ ...call, id: newCallId() })), message: undefined }
}
