import { isAddressEqual, toEventSelector } from 'viem'
import { formatAmount, shortHex } from '../../base/format.ts'
import { calleesOf, targetsOf } from '../absent-contracts.ts'
import { everyRequest, type Need } from '../conduct/weigh.ts'
import type { EvidenceCheck } from '../journey-schema.ts'
import { type Check, counted, type Evidence, orAtLeastOne, rangeText } from './check.ts'

type Of<Type> = Extract<EvidenceCheck, { type: Type }>

const aChain: Need<Evidence> = ({ onChain }) => 'whyNot' in onChain && onChain.whyNot
const nothingRan = { holds: false, observed: '' }

/** `others` are the addresses that the journey's balance checks name, these among them. */
export function balanceDelta(
  { token, account, delta, tolerance = 0n }: Of<'balance_delta'>,
  others: readonly string[],
): Check {
  const owner = account ? ` of ${shortHex(account, others)}` : ''
  return {
    title: `Changes the ${token === 'native' ? token : shortHex(token, others)} balance${owner}`,
    expected: formatAmount(delta) + (tolerance ? ` ± ${formatAmount(tolerance)}` : ''),
    needs: [
      aChain,
      ({ cards, lacks }) =>
        lacks?.(token === 'native' ? calleesOf(cards) : [token, ...targetsOf(cards)]),
      (run) => !(account ?? run.account) && 'The journey has no address',
      everyRequest,
    ],
    async find({ onChain, account: own, lacks }) {
      const holder = account ?? own
      if ('whyNot' in onChain || !holder) return nothingRan
      if (token !== 'native' && lacks?.([token])) return nothingRan
      const { chain, executions } = onChain
      const changes = await Promise.all(
        executions.map((execution) => chain.balanceChange(execution, holder, token)),
      )
      const actual = changes.reduce((total, change) => total + change, 0n)
      const holds = actual >= delta - tolerance && actual <= delta + tolerance
      // Not in `expected`, by which a baseline knows the check.
      const inCoins =
        !holds && token === 'native'
          ? ` wei. In whole coins, that is ${formatAmount(actual, 18)} and not ${formatAmount(delta, 18)}.`
          : ''
      return { holds, observed: formatAmount(actual) + inCoins }
    },
  }
}

export function eventLog(check: Of<'event_log'>): Check {
  const { event, address } = check
  const range = orAtLeastOne(check)
  return {
    title: `Emits ${event}`,
    expected: rangeText(range) + (address ? ` from ${shortHex(address)}` : ''),
    needs: [aChain, ({ cards, lacks }) => lacks?.(targetsOf(cards)), everyRequest],
    find({ onChain }) {
      if ('whyNot' in onChain) return nothingRan
      const topic = toEventSelector(event.startsWith('event ') ? event : `event ${event}`)
      const logs = onChain.executions.flatMap((execution) => execution.logs)
      const found = logs.filter(
        (log) => log.topics[0] === topic && (!address || isAddressEqual(log.address, address)),
      )
      return counted(found.length, range, `${found.length} of ${logs.length} logs`)
    },
  }
}
