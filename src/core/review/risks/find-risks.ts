import { excessiveApproval, spenderWithoutCode, unlimitedApproval } from './approvals.ts'
import { atWorst } from './at-worst.ts'
import { backendDisagrees } from './backend-claims.ts'
import { effectsDisagree } from './effects.ts'
import { imitatedAddress, mistypedAddress } from './imitation.ts'
import { labelDisagrees } from './label-claims.ts'
import { mayPayTwice } from './pay-twice.ts'
import {
  burnedOnArrival,
  contractOnOtherChain,
  dataWithoutCode,
  handsOverControl,
  outputToSomeoneElse,
  sentToOwnContract,
  sentToWrongContract,
  someoneElsesPosition,
} from './recipients.ts'
import type { Concern, RiskContext, Rule } from './rule.ts'
import { safeRefund, unseenSafe } from './safe.ts'
import {
  aboveFaceValue,
  badDeadline,
  highFee,
  otherSignerOrChain,
  tooLittleBalance,
} from './terms.ts'
import {
  partlyRead,
  unconfirmed,
  unknownMiddleman,
  unreadable,
  unsignedFields,
} from './unknowns.ts'

const rules = {
  mayPayTwice,
  imitatedAddress,
  mistypedAddress,
  handsOverControl,
  safeRefund,
  unseenSafe,
  unlimitedApproval,
  excessiveApproval,
  spenderWithoutCode,
  sentToOwnContract,
  sentToWrongContract,
  burnedOnArrival,
  dataWithoutCode,
  outputToSomeoneElse,
  someoneElsesPosition,
  contractOnOtherChain,
  atWorst,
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
} satisfies Record<string, Rule>

export interface Risk extends Omit<Concern, 'level'> {
  /** `unchecked`: the rule lacks evidence that it needs. */
  level: Concern['level'] | 'unchecked'
  rule: string
  /** What an acknowledgement refers to. It stays the same when the batch is simulated again. */
  id: string
}

/** A concern stands whatever is missing. It answers an open question only about the same step. */
function weigh({
  open,
  concerns,
  ...place
}: ReturnType<Rule>[number]): Omit<Risk, 'rule' | 'id'>[] {
  const isAnswered = place.step !== undefined && concerns.length > 0
  return open && !isAnswered
    ? [{ ...place, level: 'unchecked', text: open }, ...concerns]
    : concerns
}

export function findRisks(context: RiskContext): Risk[] {
  const risks = Object.entries(rules).flatMap(([rule, run]) =>
    run(context)
      .flatMap(weigh)
      .map((concern) => ({
        ...concern,
        rule,
        id: [rule, concern.level, concern.step, concern.subject].join(' '),
      })),
  )
  return [...new Map(risks.map((risk) => [risk.id, risk])).values()]
}
