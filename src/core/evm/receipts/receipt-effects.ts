import { type Address, formatEther } from 'viem'
import {
  type Asset,
  type BalanceChange,
  netChanges,
  signedAmount,
} from '../../thread/chain-simulation.ts'
import type { Mined } from '../../thread/mined.ts'
import type { Call } from '../../thread/request.ts'
import type { ChainReader, MinedTransaction } from '../chain-reader.ts'
import { eventsIn } from './account-events.ts'
import type { Execution } from './executions.ts'
import { loggedChanges, loggedGrants, wrapperEvents } from './logged-effects.ts'
import { tokenCallOf } from './same-meaning.ts'

export interface MinedSend {
  account: Address
  sent: MinedTransaction
  execution: Execution
  /** The account did nothing else in the transaction. */
  isAlone: boolean
  chain: ChainReader
}

/** How many of the tokens that moved are tried as the native coin's ERC-20 face. */
const triedFaces = 4
/** A face has 18 decimals, as CELO, or 6, as USDC on Arc. */
const faceScales = [1n, 10n ** 12n]

/** A read that only adds detail. Without it the verdict stands, or says what is not known. */
export async function ifAnswered<Value>(read: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await read()
  } catch {
    return undefined
  }
}

export function changeBy(asset: Asset, amount: bigint): BalanceChange {
  return amount < 0n
    ? { asset, direction: 'out', amount: -amount }
    : { asset, direction: 'in', amount }
}

/** The token whose balance is the native one, before and after, and what it moved in wei. */
async function faceAmong(changes: BalanceChange[], coin: bigint[], scene: MinedSend) {
  const { account, sent, chain } = scene
  const tokens = changes.filter((c) => c.asset !== 'native' && c.tokenId === undefined)
  const found = await Promise.all(
    tokens.slice(0, triedFaces).map(async (change) => {
      const held = await ifAnswered(() => chain.balancesAround(account, change.asset, sent.block))
      const scale = faceScales.find((by) => coin.every((wei, at) => wei / by === held?.[at]))
      return scale ? [{ change, wei: signedAmount(change) * scale }] : []
    }),
  )
  return found.flat()[0]
}

/**
 * No log shows the native coin, and a balance spans a whole block. So the balance is believed
 * where the logs account for it, or the block holds nothing else.
 */
async function withNativeCoin(changes: BalanceChange[], calls: Call[], scene: MinedSend) {
  const { account, sent, execution, chain } = scene
  const { depositAt, logs, fee = 0n } = execution
  const [coin, deposit] = await Promise.all([
    ifAnswered(() => chain.balancesAround(account, 'native', sent.block)),
    depositAt
      ? ifAnswered(() => chain.balancesAround(account, depositAt, sent.block))
      : ([0n, 0n] as const),
  ])
  if (!coin || !deposit) {
    const mayReceive = calls.length === 0 || calls.some((c) => c.data !== '0x' && !tokenCallOf(c))
    const note = 'Your balance could not be read, so any native coin that came to you is left out.'
    return { changes, note: mayReceive ? note : undefined }
  }

  const face = await faceAmong(changes, coin, scene)
  const measured = coin[1] + deposit[1] - coin[0] - deposit[0] + fee
  const own = changes.find(({ asset }) => asset === 'native')
  const paid = own ? signedAmount(own) : (face?.wei ?? 0n)
  const total = (name: string) =>
    eventsIn(logs, wrapperEvents).reduce(
      (sum, e) => sum + (e.eventName === name ? e.args.value : 0n),
      0n,
    )
  const [wrapped, unwrapped] = [total('Deposit'), total('Withdrawal')]
  // What was unwrapped is passed on, and what was not wrapped is refunded.
  const explained = [paid, paid + unwrapped, ...(wrapped > 0n ? [unwrapped - wrapped] : [])]
  const isKnown =
    explained.includes(measured) ||
    (scene.isAlone && (await ifAnswered(() => chain.transactionsIn(sent.block))) === 1)

  const tokens = changes.filter((change) => change !== own && change !== face?.change)
  const rest = changeBy('native', measured - paid)
  const way = rest.direction === 'in' ? 'rose' : 'fell'
  const note = `Your native coin also ${way} by ${formatEther(rest.amount)} in this block. A receipt does not show whether this send did that.`
  return {
    changes: netChanges([{ changes: [changeBy('native', isKnown ? measured : paid), ...tokens] }]),
    note: isKnown ? undefined : note,
  }
}

/** What an execution moved and granted. `calls` are those known to have run. */
export async function effectsOf(
  scene: MinedSend,
  calls: Call[],
  unlogged: BalanceChange[] = [],
): Promise<Mined> {
  const { account, sent, execution } = scene
  const { via, fee, logs, hasFailed } = execution
  const changes = [...loggedChanges(account, calls, logs), ...unlogged]
  const mined = {
    block: sent.block,
    via,
    fee,
    changes,
    grants: loggedGrants(account, calls, logs),
  }
  const onlyApproves =
    calls.length > 0 && calls.every((c) => c.value === 0n && tokenCallOf(c)?.kind === 'approve')
  if (hasFailed || onlyApproves) return mined
  return { ...mined, ...(await withNativeCoin(changes, calls, scene)) }
}
