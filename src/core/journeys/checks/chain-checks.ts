import { isAddressEqual, toEventSelector } from 'viem'
import { formatAmount, shortHex } from '../../base/format.ts'
import type { JourneyChain, JourneySend } from '../journey-chain.ts'
import type { EvidenceCheck } from '../journey-schema.ts'
import {
  type Check,
  counted,
  type Evidence,
  type Judgement,
  orAtLeastOne,
  rangeText,
  unless,
} from './check.ts'

type Of<Type> = Extract<EvidenceCheck, { type: Type }>

function onChain(
  judge: (
    ran: { chain: JourneyChain; executions: JourneySend[] },
    evidence: Evidence,
  ) => Judgement | Promise<Judgement>,
): Check['judge'] {
  return (evidence) =>
    'whyNot' in evidence.onChain
      ? { holds: undefined, observed: evidence.onChain.whyNot }
      : judge(evidence.onChain, evidence)
}

export function balanceDelta({
  token,
  account,
  delta,
  tolerance = 0n,
}: Of<'balance_delta'>): Check {
  const owner = account ? ` of ${shortHex(account)}` : ''
  return {
    title: `Changes the ${token === 'native' ? token : shortHex(token)} balance${owner}`,
    expected: formatAmount(delta) + (tolerance ? ` ± ${formatAmount(tolerance)}` : ''),
    judge: onChain(async ({ chain, executions }, evidence) => {
      const holder = account ?? evidence.account
      if (!holder) return { holds: undefined, observed: 'The journey has no address' }
      const changes = await Promise.all(
        executions.map((execution) => chain.balanceChange(execution, holder, token)),
      )
      const actual = changes.reduce((total, change) => total + change, 0n)
      return unless(evidence.gaps.wallet, {
        holds: actual >= delta - tolerance && actual <= delta + tolerance,
        observed: formatAmount(actual),
      })
    }),
  }
}

export function eventLog(check: Of<'event_log'>): Check {
  const { event, address } = check
  const range = orAtLeastOne(check)
  return {
    title: `Emits ${event}`,
    expected: rangeText(range) + (address ? ` from ${shortHex(address)}` : ''),
    judge: onChain(({ executions }, { gaps }) => {
      const topic = toEventSelector(event.startsWith('event ') ? event : `event ${event}`)
      const logs = executions.flatMap((execution) => execution.logs)
      const found = logs.filter(
        (log) => log.topics[0] === topic && (!address || isAddressEqual(log.address, address)),
      )
      return counted(found.length, range, gaps.wallet, `${found.length} of ${logs.length} logs`)
    }),
  }
}
