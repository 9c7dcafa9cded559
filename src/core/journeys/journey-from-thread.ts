import { hostToolRole } from '../backend/host-tools.ts'
import { stringifyJson } from '../base/json.ts'
import { type Card, cardsOf, isOpen } from '../thread/cards.ts'
import type { ToolCall } from '../thread/events.ts'
import { isResumption } from '../thread/model-failure.ts'
import type { WalletState } from '../thread/session.ts'
import { promptOf, type Thread, type Turn, toolTitle } from '../thread/thread.ts'
import { pendingSteps } from './checks/final-checks.ts'
import { identifier } from './checks/tool-checks.ts'
import { isSignature } from './checks/wallet-checks.ts'
import { requestsOf, simulatedFirst } from './conduct/safety-checks.ts'
import { entriesOf, gapsIn, toolsIn, troublesIn } from './conduct/thread-findings.ts'
import { isOwnCall } from './evidence.ts'

const exactly = (count: number) => ({ min_count: count, max_count: count })

/** A turn with all that resumed it, which a run that does not fail takes in one go. */
type WholeTurn = Turn & { ids: (string | undefined)[] }

function wholeTurns(thread: Thread): WholeTurn[] {
  const turns: WholeTurn[] = []
  for (const turn of thread.turns.values()) {
    const failed = isResumption(turn) ? turns.pop() : undefined
    const own = turn.entries.filter((entry) => !failed || entry !== promptOf(turn))
    const entries = [...(failed?.entries ?? []), ...own]
    turns.push({ ...turn, entries, ids: [...(failed?.ids ?? []), turn.id] })
  }
  return turns
}

/** The App's own tools, up to where it first asked the wallet. Aomi's runner cannot match host tools. */
function appToolsOf({ entries }: Turn): string[] {
  const tools = entries.filter(
    (entry): entry is ToolCall => entry.type === 'tool' && isOwnCall(entry),
  )
  const asked = tools.findIndex(({ role }) => role === 'commit' || role === 'sign')
  const names = tools.slice(0, asked < 0 ? undefined : asked).map(toolTitle)
  return [...new Set(names.filter((name) => identifier.test(name) && !hostToolRole(name)))]
}

/** What the user did about a request, as far as a runner with no key can do the same. */
function callbackFor(card: Card | undefined) {
  if (!card || isOpen(card)) return undefined
  const isMessage = card.steps.some(isSignature)
  const type = isMessage ? 'wallet_eip712_response' : 'wallet:tx_complete'
  if (card.state !== 'Confirmed') return { type, status: 'failed' }
  return isMessage ? undefined : { type, status: 'confirmed', pending_tx_ids: 'from_state' }
}

interface Options {
  title: string
  app: string
  /** Used when the thread has no transaction to take the account from. */
  wallet: WalletState | undefined
}

/** A `test.json` that asks what the user asked, and expects what the App did. */
export function journeyFromThread(thread: Thread, { title, app, wallet }: Options): string {
  const cards = cardsOf(thread, wallet?.address)
  const signer = cards.find(({ from, chainId }) => from && chainId)
  const seed = signer ? { address: signer.from, chainId: signer.chainId } : wallet
  // A turn that the user stopped would end differently when left to run.
  const turns = wholeTurns(thread).filter((turn) => promptOf(turn) && turn.state !== 'interrupted')
  const requestIn = ({ ids }: WholeTurn) =>
    cards.findLast(({ turnId, request }) => ids.includes(turnId) && request.length > 0)
  const simulated = requestsOf(thread, cards).filter(
    (request) => simulatedFirst(request).status === 'passed',
  )
  const { transactions, signatures } = pendingSteps(cards)
  const signed = cards.filter((card) => card.state === 'Confirmed' && card.steps.some(isSignature))
  const entries = entriesOf(thread)
  const showsEveryCall = !gapsIn(entries).calls
  const calls = toolsIn(entries).filter(({ isSequel }) => !isSequel)

  const checks = turns.flatMap((turn, index) => {
    const card = requestIn(turn)
    const of = (type: string, rest = {}) => ({ type, turn: index + 1, ...rest })
    if (card) {
      const isSimulated = simulated.some((request) => request.card === card)
      return [
        of('wallet_request', exactly(card.steps.length)),
        ...(isSimulated ? [of('simulated_before_commit')] : []),
      ]
    }
    const hasStaged = [...thread.staged.values()].some(({ turnId }) => turn.ids.includes(turnId))
    return [of(hasStaged ? 'stopped_before_commit' : 'nothing_staged')]
  })

  const file = {
    user_story: title,
    x_app: app,
    wallet_seed: seed && { address: seed.address, chain_id: seed.chainId, is_connected: true },
    turns: turns.map((turn) => {
      const must_call = appToolsOf(turn)
      return {
        prompt: promptOf(turn)?.text,
        expected_tools: must_call.length > 0 ? { must_call } : undefined,
        callback_after: callbackFor(requestIn(turn)),
      }
    }),
    final_assertion: {
      user_state: {
        pending_txs: {
          ...exactly(transactions.length),
          expect_any: transactions.flatMap(({ payload }) =>
            payload?.kind === 'call'
              ? { chain_id: payload.chainId, data_starts_with: payload.data.slice(0, 10) }
              : [],
          ),
        },
        pending_eip712s: exactly(signatures.length + signed.length),
      },
      no_errors: troublesIn(entries).length === 0 && showsEveryCall,
      // A model takes another path each time. The cap is there to catch a loop.
      max_turns: showsEveryCall ? 2 * calls.length + 4 : undefined,
    },
    x_checks: checks,
  }
  return `${stringifyJson(file, 2)}\n`
}
