import { type Address, createClient, http } from 'viem'
import { StepWatch } from '#core/backend/model/step-watch.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import { withLaunchToken } from '#core/base/launch-token.ts'
import { sleep } from '#core/base/sleep.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import { fundOnFork } from '#core/evm/fund-on-fork.ts'
import { findApp } from '#core/journeys/journey-app.ts'
import { problemsIn } from '#core/journeys/turn-problems.ts'
import { awaitTurn, type TurnEnd } from '#core/thread/await-turn.ts'
import { Conversation } from '#core/thread/conversation.ts'
import type { Entry } from '#core/thread/events.ts'
import { modelUsageText, usageByModel, usageOfStep } from '#core/thread/model/usage.ts'
import { throwIfModelFailed } from '#core/thread/model-failure.ts'
import type { TurnInput, WalletState } from '#core/thread/session.ts'
import { answerOf } from '#core/thread/thread.ts'
import { descriptorSources } from './descriptor-sources.ts'
import { type ExitStatus, exitStatus } from './exit-status.ts'
import { defaultApp, knownApps } from './find-app.ts'
import {
  type BackendFlags,
  type CommandContext,
  type OpenBackend,
  openBackend,
} from './open-backend.ts'
import { describeStaged, printStaged, type StagedReport } from './staged.ts'
import { StepPrinter } from './step-printer.ts'
import { TurnPrinter } from './turn-printer.ts'

interface ChatFlags extends BackendFlags {
  prompt: string
  app?: string
  model?: string
  address?: Address
  chainId?: number
  descriptors?: string
  json?: boolean
}

/** Nobody holds its key. The sandbox funds it. */
const demoAddress = '0x1111111111111111111111111111111111111111'
const interruptMs = 3000

/** Sends one prompt, and reports the turn that follows. */
export async function chat(flags: ChatFlags, context: CommandContext): Promise<ExitStatus> {
  const { terminal, signal } = context
  if (flags.backendUrl && !flags.address !== !flags.chainId) {
    throw new PlaygroundError('bad-input', 'A wallet needs an address and a chain.', {
      hint: 'Give both --address and --chain-id.',
    })
  }

  return openBackend(flags, context, async (opened) => {
    const { backend, guest, sandbox } = opened
    const listed = await untilAborted(knownApps(opened), signal)
    const app = findApp(flags.app ?? defaultApp(opened), listed)
    const wallet = walletOf(flags, opened)
    if (sandbox?.chain.fork && !flags.address) await fundOnFork(sandbox.chain.rpcUrl, demoAddress)
    const sessionId = crypto.randomUUID()
    const session = backend.session(sessionId, { token: () => guest.token }, app)
    const conversation = new Conversation({ session })
    const printer = new TurnPrinter(terminal)
    const stopPrinting = conversation.store.subscribe((state) => flags.json || printer.print(state))
    const input = { text: flags.prompt, app, model: flags.model, wallet }
    const model = watchModel(opened, sessionId, context)
    const { ending, turn } = await runTurn(conversation, input, context).finally(() => {
      stopPrinting()
      terminal.endLine()
      return model?.finish()
    })

    const { thread } = conversation.state
    throwIfModelFailed(thread)
    const entries = [...thread.turns.values()].flatMap(({ entries }) => entries)
    const chain = sandbox && {
      id: sandbox.chain.id,
      client: createClient({ transport: http(sandbox.chain.rpcUrl), ccipRead: false }),
    }
    const descriptors = descriptorSources(flags.descriptors)
    const staged = await untilAborted(
      describeStaged(thread, { wallet, chain, descriptors }),
      signal,
    )
    const { status, problems } = judge(ending, entries, staged)
    if (flags.json) {
      const tools = entries
        .filter((entry) => entry.type === 'tool')
        .map(({ name, label, status, args, result, error }) => {
          return { name, label, status, args, result, error }
        })
      const answer = ending === 'answered' ? answerOf(turn)?.text : undefined
      const { url: backendUrl, protocol } = backend
      terminal.json({
        backendUrl,
        protocol,
        app,
        ending,
        problems,
        answer,
        tools,
        staged,
        ...model?.report(),
      })
    } else {
      printStaged(staged, terminal)
      if (!wallet && /wallet/i.test(answerOf(turn)?.text ?? ''))
        terminal.warn('The App saw no wallet. To show it one, add --address and --chain-id.')
      for (const problem of problems) terminal.warn(terminal.inline(problem, 500))
    }
    return status
  })
}

/** Tells of the model behind a builder's own App, and at the end of what it used, however the turn went. */
function watchModel({ sandbox }: OpenBackend, sessionId: string, { terminal }: CommandContext) {
  if (!sandbox?.launchToken) return undefined
  const printer = new StepPrinter(terminal)
  const source = { backendUrl: sandbox.backendUrl, sessionId, fetch: withLaunchToken(sandbox) }
  const watch = new StepWatch(source, (steps) => printer.print(steps))
  const finished = new AbortController()
  const usage = () => usageByModel(watch.steps.map(usageOfStep))
  void watch.follow(finished.signal)
  return {
    async finish() {
      finished.abort()
      await watch.read()
      for (const each of usage())
        terminal.warn(`[model] ${terminal.inline(modelUsageText(each), 500)}`)
    },
    report: () => ({
      usage: usage(),
      steps: watch.steps.map((step) => {
        const { model, state, ms, reasoning, tokens } = step
        return { model, state, ms, reasoning, tokens, costUsd: usageOfStep(step).costUsd }
      }),
    }),
  }
}

function walletOf(flags: ChatFlags, { sandbox }: OpenBackend): WalletState | undefined {
  const { address = sandbox && demoAddress, chainId = sandbox?.chain.id } = flags
  return address && chainId ? { address, chainId } : undefined
}

/** A turn that we give up on is interrupted, since it would go on spending the builder's credit. */
async function runTurn(
  conversation: Conversation,
  input: TurnInput,
  { signal, terminal }: CommandContext,
): Promise<TurnEnd> {
  const leaving = new AbortController()
  const started = conversation.send(input).then(() => void conversation.follow(leaving.signal))
  const unsubscribe = conversation.store.subscribe(({ link }, before) => {
    if (link.state === 'reconnecting' && before.link.state !== 'reconnecting') {
      terminal.warn(`${link.error.message} Reconnecting…`)
    }
  })

  async function interrupt(patience: AbortSignal) {
    await started
    // The backend names the turn in its first events, and only a named turn can be stopped.
    while (conversation.state.thread.turns.size === 0 && !patience.aborted) await sleep(50)
    patience.throwIfAborted()
    await conversation.stop()
  }

  try {
    await untilAborted(started, signal)
    return await awaitTurn(conversation, signal)
  } catch (error) {
    if (signal.aborted) {
      const patience = AbortSignal.timeout(interruptMs)
      await untilAborted(interrupt(patience), patience).catch(() =>
        terminal.warn('The backend did not confirm the stop, so the turn may still be running.'),
      )
    }
    throw error
  } finally {
    unsubscribe()
    leaving.abort()
  }
}

export function judge(ending: TurnEnd['ending'], entries: Entry[], staged: StagedReport[]) {
  const found = problemsIn(entries, staged)
  const texts = (wanted: 'failure' | 'doubt') =>
    found.filter(({ kind }) => kind === wanted).map(({ text }) => text)
  const failures = [...(ending === 'failed' ? ['The turn failed.'] : []), ...texts('failure')]
  const doubts = [
    ...(ending === 'interrupted' ? ['The turn was interrupted.'] : []),
    ...(ending === 'unanswered' ? ['The turn ended, and no answer followed.'] : []),
    ...texts('doubt'),
  ]
  const unfailed = doubts.length > 0 ? exitStatus.couldNotRun : exitStatus.passed
  return {
    status: failures.length > 0 ? exitStatus.failed : unfailed,
    problems: [...failures, ...doubts],
  }
}
