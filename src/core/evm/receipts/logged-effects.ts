import { type Address, parseAbi, zeroAddress } from 'viem'
import { type BalanceChange, type Grant, netChanges } from '../../thread/chain-simulation.ts'
import type { Call } from '../../thread/request.ts'
import type { ChainLog } from '../chain-reader.ts'
import { fungibleEvents, nftEvents } from '../simulate/watchlist.ts'
import { eventsIn } from './account-events.ts'
import { tokenCallOf } from './same-meaning.ts'

export const wrapperEvents = parseAbi([
  'event Deposit(address indexed owner, uint256 value)',
  'event Withdrawal(address indexed owner, uint256 value)',
])
const withdrawSelector = '0x2e1a7d4d'

/** Addresses from which some chains log the native coin's own moves as a token's. */
const systemEmitter = /^0x(f{39}e|e{40}|0{36}800a)$/i

/** What the logs say of the account's tokens, with the native coin that its own calls moved. */
export function loggedChanges(account: Address, calls: Call[], all: ChainLog[]): BalanceChange[] {
  const logs = all.filter(({ address }) => !systemEmitter.test(address))
  const changes: BalanceChange[] = []
  function move(from: Address, to: Address, what: Omit<BalanceChange, 'direction'>) {
    if (from === account) changes.push({ ...what, direction: 'out' })
    if (to === account) changes.push({ ...what, direction: 'in' })
  }

  const minting = new Set<Address>()
  for (const { address: asset, eventName, args } of eventsIn(logs, fungibleEvents)) {
    if (eventName !== 'Transfer') continue
    move(args.from, args.to, { asset, amount: args.value })
    if (args.from === zeroAddress || args.to === zeroAddress) minting.add(asset)
  }
  for (const { address: asset, eventName, args } of eventsIn(logs, nftEvents)) {
    if (eventName === 'Transfer') move(args.from, args.to, { asset, tokenId: args.id, amount: 1n })
    if (eventName === 'TransferSingle')
      move(args.from, args.to, { asset, tokenId: args.id, amount: args.value })
    if (eventName !== 'TransferBatch') continue
    for (const [at, tokenId] of args.ids.entries())
      move(args.from, args.to, { asset, tokenId, amount: args.values[at] ?? 0n })
  }

  for (const { to, value } of calls) move(account, to, { asset: 'native', amount: value })
  // WETH logs no Transfer when it wraps. Other contracts use these names too, hence the calls.
  for (const { address: asset, eventName, args } of eventsIn(logs, wrapperEvents)) {
    if (args.owner !== account || minting.has(asset)) continue
    const amount = args.value
    const own = calls.filter(({ to }) => to === asset)
    if (eventName === 'Deposit' && own.some(({ value }) => value === amount))
      move(asset, account, { asset, amount })
    if (eventName === 'Withdrawal' && own.some(({ data }) => data.startsWith(withdrawSelector)))
      move(account, asset, { asset, amount })
  }
  return netChanges([{ changes }])
}

export function loggedGrants(account: Address, calls: Call[], logs: ChainLog[]): Grant[] {
  const grants = new Map<string, Grant>()
  const events = eventsIn(logs, fungibleEvents)
  const spent = new Set(
    events.flatMap((e) => (e.eventName === 'Transfer' && e.args.from === account ? e.address : [])),
  )
  for (const { address: token, eventName, args } of events) {
    if (eventName !== 'Approval' || args.owner !== account) continue
    const { spender, value } = args
    // Some tokens log what is left of an allowance each time that it is spent.
    const isSet = calls.some((call) => {
      const asked = call.to === token ? tokenCallOf(call) : undefined
      return asked?.kind === 'approve' && asked.party === spender && asked.amount === value
    })
    if (spent.has(token) && !isSet) continue
    if (value === 0n) grants.delete(token + spender)
    else grants.set(token + spender, { kind: 'allowance', token, spender, amount: value })
  }
  for (const { address: token, eventName, args } of eventsIn(logs, nftEvents)) {
    if (!('owner' in args) || args.owner !== account || args.spender === zeroAddress) continue
    const { spender } = args
    if (eventName === 'Approval')
      grants.set(token + args.id, { kind: 'token', token, spender, amount: args.id })
    else if (args.approved) grants.set(token + spender, { kind: 'operator', token, spender })
    else grants.delete(token + spender)
  }
  return [...grants.values()]
}
