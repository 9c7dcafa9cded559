import type { Address } from 'viem'
import { knownChains } from '../../base/known-chains.ts'
import type { Mined } from '../../thread/mined.ts'
import type { Batch, Call } from '../../thread/request.ts'
import type { ChainReader, MinedTransaction } from '../chain-reader.ts'
import { Wording } from '../decode/wording.ts'
import { entryPoints } from './account-events.ts'
import { isSilentTransfer, leftItsMark, mentions } from './evidence.ts'
import { directExecution, type Execution, executionsOf } from './executions.ts'
import { changeBy, effectsOf, ifAnswered, type MinedSend } from './receipt-effects.ts'
import { deedOf, describeEdit, isSameMeaning, tokenCallOf } from './same-meaning.ts'

export interface MinedJudgement {
  /** `unproven`: it was mined, and nothing shows whether the calls ran. They may have paid. */
  verdict: 'confirmed' | 'reverted' | 'mismatched' | 'unproven'
  /** The reviewed calls were found in it, so it can be claimed without the wallet's word. */
  isMatch: boolean
  /** A sentence for the user and the App. A plain success or revert has none. */
  detail?: string | undefined
  mined: Mined
}
type Finding = Omit<MinedJudgement, 'isMatch'>

/** How many calls of the wallet's own a sentence lists. */
const listedCalls = 3

/** Pairs the calls in order, and leaves the reviewed that are missing and the sent that are added. */
function compare(reviewed: Call[], sent: Call[]) {
  const paired = new Set<number>()
  let next = 0
  const missing = reviewed.filter((call) => {
    const at = sent.findIndex((other, index) => index >= next && isSameMeaning(call, other))
    if (at >= 0) next = at + 1
    paired.add(at)
    return at < 0
  })
  return { missing, added: sent.filter((_, index) => !paired.has(index)) }
}

function holds({ from, calls }: Batch, execution: Execution): boolean {
  const { orders, bytes, hasFailed, via } = execution
  if (orders) return compare(calls, orders.calls).missing.length === 0
  if (hasFailed)
    return via !== 'unknown' && calls.every((c) => c.data !== '0x' && mentions(bytes, c))
  // A token's own log is proof enough, even where a relayer has compressed the calldata.
  return calls.every(
    (call) => (tokenCallOf(call) || mentions(bytes, call)) && leftItsMark(from, call, execution),
  )
}

async function wordsFor({ chainId, from }: Batch, calls: Call[], chain: ChainReader) {
  const addresses = calls.flatMap((call): Address[] => [
    call.to,
    tokenCallOf(call)?.party ?? call.to,
  ])
  return new Wording({
    account: from,
    facts: (await ifAnswered(() => chain.facts(chainId, addresses))) ?? {},
    nativeSymbol: knownChains.find(({ id }) => id === chainId)?.nativeCurrency.symbol,
    now: 0,
  })
}

function listDeeds(calls: Call[], words: Wording): string {
  const deeds = calls.slice(0, listedCalls).map((call) => deedOf(call, words))
  if (calls.length > listedCalls) deeds.push(`made ${calls.length - listedCalls} more calls`)
  return new Intl.ListFormat('en').format(deeds)
}

async function judgeFailure(scene: MinedSend, isMatch: boolean): Promise<Finding> {
  const { account, sent, execution } = scene
  const mined = await effectsOf(scene, [])
  if (sent.status === 'success') {
    if (isMatch)
      return {
        verdict: 'reverted',
        detail: 'The call failed inside your account.',
        mined,
      }
    const detail = 'A call of your account failed in it, and nothing shows that it was this one.'
    return { verdict: 'unproven', detail, mined }
  }
  if (sent.from === account) return { verdict: 'reverted', mined }
  // A call that fails never reverts its bundle. Most often another bundler was first with it.
  if (entryPoints.includes(sent.to)) {
    const detail =
      "The bundler's transaction reverted. Another may have carried your call, or still may."
    return { verdict: 'unproven', detail, mined }
  }
  const detail =
    execution.via === 'safe'
      ? 'The Safe did not run it, and its owners can still execute it. Check its queue before you ask again.'
      : "The relayer's transaction reverted. Check in your wallet that it was not sent again."
  return { verdict: 'reverted', detail, mined }
}

/** For transfers that logged nothing, the holder's balance says whether they moved anything. */
async function measureSilent(calls: Call[], { account, sent, execution, chain }: MinedSend) {
  const silent = sent.hasNoCode ? [] : calls.filter((call) => isSilentTransfer(call, execution))
  return Promise.all(
    silent.map(async (call) => {
      const { owner = account, amount = 0n } = tokenCallOf(call) ?? {}
      const held = await ifAnswered(() => chain.balancesAround(owner, call.to, sent.block))
      const fall = held && held[0] - held[1]
      const hasMoved = fall === amount
      const changes = hasMoved && owner === account ? [changeBy(call.to, -amount)] : []
      return { hasMoved, hasFailed: fall !== undefined && fall <= 0n, changes }
    }),
  )
}

async function judgeMatch(reviewed: Batch, scene: MinedSend): Promise<Finding> {
  const calls = scene.execution.orders?.calls ?? reviewed.calls
  const silent = await measureSilent(reviewed.calls, scene)
  const mined = await effectsOf(
    scene,
    calls,
    silent.flatMap(({ changes }) => changes),
  )
  if (silent.some(({ hasFailed }) => hasFailed)) {
    const why = 'moved nothing. Some tokens answer false when the balance is too low.'
    return reviewed.calls.length === 1
      ? { verdict: 'reverted', detail: `The transfer ${why}`, mined }
      : { verdict: 'mismatched', detail: `The batch ran, but one transfer ${why}`, mined }
  }
  if (!silent.every(({ hasMoved }) => hasMoved)) {
    const detail =
      'The token logged no transfer, and your balance does not show whether it made one.'
    return { verdict: 'unproven', detail, mined }
  }
  const { added } = compare(reviewed.calls, calls)
  if (added.length === 0) return { verdict: 'confirmed', mined }
  const deeds = listDeeds(added, await wordsFor(reviewed, added, scene.chain))
  return { verdict: 'confirmed', detail: `Your wallet also ${deeds}.`, mined }
}

async function judgeOther(reviewed: Batch, calls: Call[], scene: MinedSend): Promise<Finding> {
  const { missing, added } = compare(reviewed.calls, calls)
  const [mined, words] = await Promise.all([
    effectsOf(scene, calls),
    wordsFor(reviewed, [...missing, ...added], scene.chain),
  ])
  const edits = missing.flatMap((call) => {
    const edited = added.find(({ to }) => to === call.to)
    return edited ? [describeEdit(call, edited, words)] : []
  })
  const other =
    added.length > 0
      ? `Your wallet ${listDeeds(added, words)}, which is not what you reviewed.`
      : 'Your wallet left out some of what you reviewed.'
  const detail = edits.length === missing.length ? edits.slice(0, listedCalls).join(' ') : other
  return { verdict: 'mismatched', detail, mined }
}

async function judgeExecution(
  reviewed: Batch,
  scene: MinedSend,
  isMatch: boolean,
): Promise<Finding> {
  const { account, execution } = scene
  const { orders, hasFailed } = execution
  const unproven = async (detail: string) =>
    ({ verdict: 'unproven', detail, mined: await effectsOf(scene, []) }) as const

  if (hasFailed) return judgeFailure(scene, isMatch)
  if (orders?.isLenient && !orders.calls.every((call) => leftItsMark(account, call, execution)))
    return unproven(
      'Your account was set to pass over a call that fails, and nothing shows that every call ran.',
    )
  if (isMatch) return judgeMatch(reviewed, scene)
  if (orders) return judgeOther(reviewed, orders.calls, scene)
  return unproven('Neither its data nor its logs show that your call ran.')
}

/** Says what became of the reviewed calls, all of which one transaction was to carry. */
export async function judgeMined(
  reviewed: Batch,
  sent: MinedTransaction,
  chain: ChainReader,
): Promise<MinedJudgement> {
  const account = reviewed.from
  const inside = executionsOf(account, sent)
  const whole = sent.from === account ? [directExecution(sent)] : []
  const matches = [...whole, ...inside].filter((execution) => holds(reviewed, execution))
  const isMatch = matches.length > 0
  const aimsAlike = ({ orders }: Execution) =>
    orders?.calls.some(({ to }) => reviewed.calls.some((call) => call.to === to))
  const execution =
    matches.find(({ hasFailed }) => !hasFailed) ??
    matches[0] ??
    inside.find(({ orders }) => !orders) ??
    inside.find(aimsAlike) ??
    inside[0]
  const scene = { account, sent, execution, chain, isAlone: inside.length === 1 }
  return { ...(await judgeExecution(reviewed, scene, isMatch)), isMatch }
}
