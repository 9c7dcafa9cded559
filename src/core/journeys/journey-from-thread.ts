import { hostToolRole } from '../backend/host-tools.ts'
import { PlaygroundError } from '../base/errors.ts'
import { shorten } from '../base/format.ts'
import { groupBy } from '../base/group-by.ts'
import { stringifyJson } from '../base/json.ts'
import { type Card, cardsOf, isMessage, isOpen } from '../thread/cards.ts'
import type { LogChunk, ToolCall } from '../thread/events.ts'
import type { WalletState } from '../thread/session.ts'
import { promptOf, type Thread, type Turn, toolTitle } from '../thread/thread.ts'
import { pendingSteps } from './checks/final-checks.ts'
import { identifier } from './checks/tool-checks.ts'
import { distinctSteps } from './checks/wallet-checks.ts'
import { simulatedFirst } from './conduct/conduct-checks.ts'
import { requestsOf } from './conduct/requests.ts'
import { gapsIn, toolsIn, troublesIn } from './conduct/thread-findings.ts'
import { isOwnCall } from './evidence.ts'
import { lastingParts } from './lasting-parts.ts'
import { type Exchange, retraceChat } from './retrace-chat.ts'

const exactly = (count: number) => ({ min_count: count, max_count: count })
const asksWallet = ({ role }: ToolCall) => role === 'commit' || role === 'sign'
const quoted = (turn: Turn) => `“${shorten(promptOf(turn)?.text ?? '', 60)}”`

/** A turn that did not run to its end would end differently when left to run. */
const whyLeftOut: Partial<Record<string, string>> = {
  running: 'was cut off',
  interrupted: 'was stopped',
  failed: 'failed',
}

/** A prompt that did nothing until it was sent again, as when the wallet was connected in between. */
function isFalseStart(turn: Exchange, index: number, all: Exchange[]): boolean {
  const next = all[index + 1]
  const isIdle = toolsIn(turn.entries).length === 0 && turn.answered.length === 0
  if (!next || !isIdle || promptOf(next)?.text !== promptOf(turn)?.text) return false
  return toolsIn(next.entries).length > 0 || isFalseStart(next, index + 1, all)
}

/** Aomi's runner cannot match host tools. */
function appToolsIn(calls: ToolCall[]): string[] {
  const names = calls.filter(isOwnCall).map(toolTitle)
  return [...new Set(names.filter((name) => identifier.test(name) && !hostToolRole(name)))]
}

/** The App's own tools, up to where it first asked the wallet. */
function appToolsOf({ entries }: Turn): string[] {
  const tools = toolsIn(entries).filter(isOwnCall)
  const asked = tools.findIndex(asksWallet)
  return appToolsIn(tools.slice(0, asked < 0 ? undefined : asked))
}

const isSigned = (card: Card) => card.state === 'Confirmed' && isMessage(card)

function callbackFor(card: Card) {
  const type = isMessage(card) ? 'wallet_eip712_response' : 'wallet:tx_complete'
  if (card.state !== 'Confirmed') return { type, status: 'failed' }
  return isMessage(card)
    ? { type, status: 'success' }
    : { type, status: 'confirmed', pending_tx_ids: 'from_state' }
}

function caveatsOn(card: Card): string[] {
  if (isSigned(card))
    return [
      'A journey has no key, so it makes up each signature. A service that checks one will refuse it, so this journey lets tools fail.',
    ]
  if (isOpen(card) || card.state === 'Confirmed' || card.state === 'Rejected') return []
  const name = shorten(card.steps.at(-1)?.label ?? 'A request', 60)
  return [
    `“${name}” is ${card.state} here, and a journey can only send it, reject it or leave it open.`,
  ]
}

interface Options {
  title: string
  app: string
  history: readonly LogChunk[]
  /** Used when the thread does not say which account it was held with. */
  wallet: WalletState | undefined
}

/** A `test.json` that does what the user did and expects what the App did, and where it cannot. */
export function journeyFromThread(thread: Thread, { title, app, history, wallet }: Options) {
  const all = retraceChat(thread, history).filter((...each) => !isFalseStart(...each))
  const turns = all.filter(({ state = '' }) => !whyLeftOut[state])
  const leftOut = all.filter((turn) => !turns.includes(turn))
  if (!turns[0]) {
    throw new PlaygroundError('bad-input', 'No turn of this chat ran to its end.', {
      hint: 'Send a message, and save when the App has answered.',
    })
  }
  // An earlier request may have been answered after a turn that is left out.
  for (const turn of leftOut) {
    const earlier = all.slice(0, all.indexOf(turn)).findLast((one) => turns.includes(one))
    earlier?.answered.push(...turn.answered)
  }
  const chat = {
    prompts: turns.map((turn) => promptOf(turn)?.text).join('\n'),
    startedAt: turns[0].startedAt,
  }
  const lastWallet = turns.findLast(({ sent }) => sent?.wallet)?.sent?.wallet
  const cards = cardsOf(thread, (lastWallet ?? wallet)?.address).filter(
    ({ turnId }) => !leftOut.some(({ ids }) => ids.includes(turnId)),
  )
  const signer = cards.find(({ from, chainId }) => from && chainId)
  const guessed = signer ? { address: signer.from, chainId: signer.chainId } : wallet
  const seed = lastWallet ?? (turns.every(({ sent }) => sent) ? undefined : guessed)
  const requests = cards.filter(({ request }) => request.length > 0)
  const named = (ids: string[] = []) =>
    ids.flatMap((id) => requests.find(({ request }) => request[0]?.requestId === id) ?? [])
  const answers = turns.map(({ answered }) => named(answered).filter((card) => !isOpen(card)))
  const unanswered = cards.filter((card) => !answers.flat().includes(card))

  /** Aomi's own callback goes to all that is open, so it serves only where one card is. */
  function callbacksAfter(index: number) {
    const [only, ...more] = answers[index] ?? []
    if (!only) return {}
    const later = turns.slice(index + 1).flatMap(({ ids }) => ids)
    const isLater = ({ turnId, stageIds: [first = ''] }: Card) =>
      later.includes(thread.staged.get(first)?.turnId ?? turnId)
    const others = [...unanswered, ...answers.slice(index + 1).flat()]
    if (more.length === 0 && others.every(isLater)) return { callback_after: callbackFor(only) }
    const numbered = (card: Card) => ({
      ...callbackFor(card),
      x_request: requests.indexOf(card) + 1,
    })
    return { x_callbacks: [only, ...more].map(numbered) }
  }

  function walletIn({ sent }: Exchange) {
    if (!sent || !seed) return undefined
    if (!sent.wallet) return { is_connected: false }
    const { address, chainId } = sent.wallet
    return address === seed.address && chainId === seed.chainId
      ? undefined
      : { address, chain_id: chainId }
  }

  const partsOf = ({ steps }: Card) =>
    lastingParts(
      steps.map(({ payload }) => payload),
      chat,
    )
  function checksOn(asked: Card[], turn?: number) {
    const steps = distinctSteps(asked)
    const pinned = asked.flatMap((card) =>
      partsOf(card).filter(
        (parts, index) => parts.length > 0 && steps.some((step) => step === card.steps[index]),
      ),
    )
    return groupBy(pinned, (parts) => stringifyJson(parts)).map((alike) => ({
      type: 'wallet_request',
      turn,
      all_of: alike[0],
      min_count: alike.length > 1 ? alike.length : undefined,
    }))
  }

  const entries = turns.flatMap(({ ids }) =>
    ids.flatMap((id) => thread.turns.get(id ?? '')?.entries ?? []),
  )
  const simulated = requestsOf(thread, cards).flatMap((request) =>
    simulatedFirst(request).status === 'passed' ? request.card : [],
  )
  // On some protocols the user can send what is only staged, and that request is in no turn.
  const isAppsOwn = requests.every(({ turnId }) =>
    toolsIn(thread.turns.get(turnId ?? '')?.entries ?? []).some(asksWallet),
  )
  const turnChecks = turns.flatMap(({ ids, asked: own }, index): object[] => {
    const turn = index + 1
    // What the App does about an answer counts towards the next turn.
    const before = turns[index - 1]
    const asked = named([...(before?.followUps ?? []), ...own])
    if (asked.length === 0) {
      const within = [...ids, ...(before?.answered.length ? before.ids : [])]
      const hasStaged = [...thread.staged.values()].some(({ turnId }) => within.includes(turnId))
      return [{ type: hasStaged ? 'stopped_before_commit' : 'nothing_staged', turn }]
    }
    const sends = asked.filter((card) => !isMessage(card))
    const isSimulated = sends.length > 0 && sends.every((card) => simulated.includes(card))
    return [
      { type: 'wallet_request', turn, ...exactly(distinctSteps(asked).length) },
      ...checksOn(asked, turn),
      ...(isSimulated ? [{ type: 'simulated_before_commit', turn }] : []),
    ]
  })
  const atEnd = isAppsOwn ? named(turns.at(-1)?.followUps) : requests
  const total = { type: 'wallet_request', ...exactly(distinctSteps(requests).length) }

  const { transactions, signatures } = pendingSteps(unanswered)
  const patterns = unanswered.filter(isOpen).flatMap((card) =>
    partsOf(card).flatMap((parts, index) => {
      const [start] = parts
      const { payload, status } = card.steps[index] ?? {}
      if (payload?.kind !== 'call' || status !== 'Waiting' || !start) return []
      return {
        chain_id: payload.chainId,
        data_starts_with: 'contains' in start ? start.contains : payload.data,
        x_to: payload.to,
        x_value: parts.some(({ path }) => path === '$.value') ? `${payload.value}` : undefined,
      }
    }),
  )
  const showsEveryCall = !gapsIn(entries).calls
  const calls = toolsIn(entries).filter(({ isSequel }) => !isSequel)
  const expected = turns.flatMap(appToolsOf)
  const afterAnswers = appToolsIn(calls).filter((name) => !expected.includes(name))
  const file = {
    user_story: title,
    x_app: app,
    wallet_seed: seed && { address: seed.address, chain_id: seed.chainId, is_connected: true },
    turns: turns.map((turn, index) => {
      const must_call = appToolsOf(turn)
      return {
        prompt: promptOf(turn)?.text,
        x_wallet: walletIn(turn),
        expected_tools: must_call.length > 0 ? { must_call } : undefined,
        ...callbacksAfter(index),
      }
    }),
    final_assertion: {
      user_state: {
        pending_txs: { ...exactly(transactions.length), expect_any: patterns },
        pending_eip712s: exactly(signatures.length),
      },
      no_errors: troublesIn(entries).length === 0 && showsEveryCall && !requests.some(isSigned),
      // A model takes another path each time. The cap is there to catch a loop.
      max_turns: showsEveryCall ? 2 * calls.length + 4 : undefined,
    },
    x_checks: [
      ...(isAppsOwn ? turnChecks : []),
      ...checksOn(atEnd),
      ...(afterAnswers.length > 0
        ? [{ type: 'tool_order', tools: afterAnswers, order: 'any_order' }]
        : []),
      ...(answers.flat().length > 0 || !isAppsOwn ? [total] : []),
    ],
  }
  const caveats = [
    ...leftOut.map((turn) => `${quoted(turn)} ${whyLeftOut[turn.state ?? '']}, so it is left out.`),
    ...requests.flatMap(caveatsOn),
  ]
  return { text: `${stringifyJson(file, 2)}\n`, caveats: [...new Set(caveats)] }
}
