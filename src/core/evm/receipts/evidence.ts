import { type Address, type Hex, pad, toEventSelector, toHex } from 'viem'
import type { Call } from '../../thread/request.ts'
import type { ChainLog } from '../chain-reader.ts'
import type { Execution } from './executions.ts'
import { tokenCallOf } from './same-meaning.ts'

const approvalTopic = toEventSelector('Approval(address,address,uint256)')
const transferTopic = toEventSelector('Transfer(address,address,uint256)')

const wordOf = (address: Address) => pad(address).toLowerCase() as Hex

function involves({ address, topics }: ChainLog, party: Address): boolean {
  return address === party || topics.some((topic) => topic === wordOf(party))
}

/** Whether calldata of a form that we do not read has all of a call's parts in it. */
export function mentions(bytes: Hex, { to, value, data }: Call): boolean {
  const parts = [to.toLowerCase(), data, ...(value > 0n ? [toHex(value)] : [])]
  return parts.every((part) => bytes.includes(part.slice(2)))
}

/** Whether the logs show that a call ran. A call that fails leaves none. */
export function leftItsMark(account: Address, call: Call, { via, logs }: Execution): boolean {
  const token = tokenCallOf(call)
  if (token) {
    const topic = token.kind === 'approve' ? approvalTopic : transferTopic
    const parties = [token.owner ?? account, token.party].map(wordOf)
    const expected = [topic, ...parties, toHex(token.amount, { size: 32 })].join()
    // An NFT's id is a topic, where an amount is data.
    return logs.some(
      ({ address, topics, data }) =>
        address === call.to && [...topics, data].slice(0, 4).join() === expected,
    )
  }
  if (call.data === '0x') return false
  // Only a user operation's logs are known to be this account's alone.
  const isOurs = (log: ChainLog) => via === 'user-operation' || involves(log, account)
  return logs.some(
    (log) =>
      ![approvalTopic, transferTopic].includes(log.topics[0] ?? '0x') &&
      involves(log, call.to) &&
      isOurs(log),
  )
}

/** A transfer of which its token logged nothing, as when it answers `false`. */
export function isSilentTransfer(call: Call, { logs }: Execution): boolean {
  const token = tokenCallOf(call)
  if (token?.kind !== 'transfer' || token.amount === 0n) return false
  const recipient = wordOf(token.party).slice(2)
  return !logs.some(
    ({ address, topics, data }) =>
      address === call.to &&
      topics[0] !== approvalTopic &&
      [...topics, data].join().includes(recipient),
  )
}
