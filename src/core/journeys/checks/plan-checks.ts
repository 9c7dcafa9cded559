import { callbacksOf } from '../callbacks-of.ts'
import type { EvidenceCheck, Journey } from '../journey-schema.ts'
import type { CheckResult } from '../run.ts'
import { balanceDelta, eventLog } from './chain-checks.ts'
import type { Check } from './check.ts'
import { finalChecks } from './final-checks.ts'
import { replyCheck } from './reply-check.ts'
import { expectedToolChecks, toolArguments, toolBudget, toolOrder } from './tool-checks.ts'
import {
  callbackGiven,
  noSeriousRisks,
  nothingStaged,
  simulatedBeforeCommit,
  stoppedBeforeCommit,
  walletRequest,
} from './wallet-checks.ts'

/** A check with its place in the run. The runner itself settles those that have no `check`. */
export type PlannedCheck = Pick<CheckResult, 'id' | 'turn' | 'title' | 'expected' | 'severity'> & {
  check?: Check
}

export const defaultTimeoutSeconds = 600

const ofModel: Record<EvidenceCheck['type'], Check['ofModel']> = {
  tool_order: 'calls',
  tool_arguments: 'calls',
  max_tool_calls: 'calls',
  nothing_staged: 'calls',
  simulated_before_commit: 'calls',
  stopped_before_commit: 'calls',
  answer: 'words',
  wallet_request: undefined,
  callback: undefined,
  balance_delta: undefined,
  event_log: undefined,
  no_serious_risks: undefined,
}

function fromEvidenceCheck(check: EvidenceCheck, addresses: readonly string[]): Check {
  switch (check.type) {
    case 'tool_order':
      return toolOrder(check)
    case 'tool_arguments':
      return toolArguments(check)
    case 'nothing_staged':
      return nothingStaged
    case 'simulated_before_commit':
      return simulatedBeforeCommit
    case 'stopped_before_commit':
      return stoppedBeforeCommit
    case 'wallet_request':
      return walletRequest(check)
    case 'callback':
      return callbackGiven(check)
    case 'balance_delta':
      return balanceDelta(check, addresses)
    case 'event_log':
      return eventLog(check)
    case 'answer':
      return replyCheck(check)
    case 'no_serious_risks':
      return noSeriousRisks
    case 'max_tool_calls':
      return toolBudget(check.max)
  }
}

function unknownCheck({ path, nearest }: Journey['unknownChecks'][number]): Check {
  return {
    title: path,
    expected: 'A known key',
    needs: [() => `This key is not known. The nearest is ${nearest}`],
    find: () => ({ holds: false, observed: '' }),
  }
}

/** Every check of a journey, in the order in which they are judged. */
export function planChecks(journey: Journey): PlannedCheck[] {
  const addresses = (journey.x_checks ?? []).flatMap((check) =>
    check.type === 'balance_delta' ? [check.token, check.account ?? []].flat() : [],
  )
  const ownChecks = (turn: number | undefined) =>
    (journey.x_checks ?? [])
      .filter((check) => ('turn' in check ? check.turn : undefined) === turn)
      .map((check): Check => {
        const made = { ...fromEvidenceCheck(check, addresses), ofModel: ofModel[check.type] }
        return { ...made, title: check.label || made.title, severity: check.severity }
      })
  const place = (checks: Check[], turn: number | undefined) =>
    checks.map(
      (check, index): PlannedCheck => ({
        check,
        title: check.title,
        expected: check.expected,
        severity: check.severity ?? 'required',
        turn,
        id: `${turn ?? 'end'}.${index}`,
      }),
    )

  return [
    ...journey.turns.flatMap((given, index) => {
      const { expected_tools = {}, timeout_seconds = defaultTimeoutSeconds } = given
      const ofTools = expectedToolChecks(expected_tools).map(
        (check): Check => ({ ...check, ofModel: 'calls' }),
      )
      const turn = index + 1
      const own = { turn, severity: 'required' } as const
      return [
        {
          ...own,
          id: `${turn}.finish`,
          title: 'The turn finishes',
          expected: `Within ${timeout_seconds} s`,
        },
        ...place([...ofTools, ...ownChecks(turn)], turn),
        ...callbacksOf(given).map(({ id, status = 'success', x_request }) => ({
          ...own,
          id: `${turn}.${id}`,
          title: x_request ? `The wallet answers request ${x_request}` : 'The wallet answers',
          expected: status,
        })),
      ]
    }),
    ...place(
      [
        ...finalChecks(journey.final_assertion ?? {}),
        ...ownChecks(undefined),
        ...journey.unknownChecks.map(unknownCheck),
      ],
      undefined,
    ),
  ]
}
