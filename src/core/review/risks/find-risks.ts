import { excessiveApproval, spenderWithoutCode, unlimitedApproval } from './approvals.ts'
import { backendDisagrees } from './backend-claims.ts'
import { effectsDisagree } from './effects.ts'
import { labelDisagrees } from './label-claims.ts'
import {
  burnedOnArrival,
  contractOnOtherChain,
  dataWithoutCode,
  handsOverControl,
  outputToSomeoneElse,
  sentToOwnContract,
  someoneElsesPosition,
} from './recipients.ts'
import type { Concern, RiskContext } from './rule.ts'
import { safeRefund, unseenSafe } from './safe.ts'
import {
  aboveFaceValue,
  badDeadline,
  highFee,
  lostOnTheWay,
  noMinimumOutput,
  otherSignerOrChain,
  tooLittleBalance,
} from './terms.ts'
import {
  mayPayTwice,
  partlyRead,
  unconfirmed,
  unknownMiddleman,
  unreadable,
  unsignedFields,
} from './unknowns.ts'

const rules = {
  mayPayTwice,
  handsOverControl,
  safeRefund,
  unseenSafe,
  unlimitedApproval,
  excessiveApproval,
  spenderWithoutCode,
  sentToOwnContract,
  burnedOnArrival,
  dataWithoutCode,
  outputToSomeoneElse,
  someoneElsesPosition,
  contractOnOtherChain,
  noMinimumOutput,
  lostOnTheWay,
  aboveFaceValue,
  highFee,
  otherSignerOrChain,
  badDeadline,
  tooLittleBalance,
  labelDisagrees,
  effectsDisagree,
  backendDisagrees,
  unconfirmed,
  unreadable,
  partlyRead,
  unsignedFields,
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
