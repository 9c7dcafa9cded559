import { excessiveApproval, spenderWithoutCode, unlimitedApproval } from './approvals.ts'
import { backendDisagrees } from './backend-claims.ts'
import { labelDisagrees } from './label-claims.ts'
import {
  burnedOnArrival,
  dataWithoutCode,
  outputToSomeoneElse,
  sentToOwnContract,
} from './recipients.ts'
import type { Concern, RiskContext } from './rule.ts'
import { badDeadline, noMinimumOutput, otherSignerOrChain, tooLittleBalance } from './terms.ts'
import { mayPayTwice, unconfirmed, unknownMiddleman, unreadable } from './unknowns.ts'

const rules = {
  mayPayTwice,
  unlimitedApproval,
  excessiveApproval,
  spenderWithoutCode,
  sentToOwnContract,
  burnedOnArrival,
  dataWithoutCode,
  outputToSomeoneElse,
  noMinimumOutput,
  otherSignerOrChain,
  badDeadline,
  tooLittleBalance,
  labelDisagrees,
  backendDisagrees,
  unconfirmed,
  unreadable,
  unknownMiddleman,
}

export interface Risk extends Concern {
  rule: string
  /** What an acknowledgement refers to. It stays the same when the batch is simulated again. */
  id: string
}

export function findRisks(context: RiskContext): Risk[] {
  const risks = Object.entries(rules).flatMap(([rule, run]) =>
    run(context).map((concern) => ({
      ...concern,
      rule,
      id: [rule, concern.level, concern.step, concern.subject].join(' '),
    })),
  )
  return [...new Map(risks.map((risk) => [risk.id, risk])).values()]
}
