import { assets } from '../../chain/assets.ts'
import type { BatchRequest, Step, StepEnding } from '../../engine/batch-request.ts'
import type { Host } from '../../engine/host.ts'
import { balanceTable } from './balances.ts'
import { code, paragraphs } from './markdown.ts'

const outcomes: Record<StepEnding, string> = {
  confirmed: 'confirmed',
  rejected: 'declined',
  reverted: 'reverted on the chain, and cost only gas',
  'failed-inside': 'failed inside a transaction that was mined',
  'given-up': 'not completed, by the wallet’s report',
  mismatched: 'not matched: the transaction that was mined is not the one I expected',
  expired: 'expired unsigned',
  skipped: 'never sent, because an earlier step did not go through',
}

function headline(steps: Step[]) {
  const landed = steps.filter(({ outcome }) => outcome === 'confirmed').length
  if (landed === steps.length) return '**Done.** It is confirmed on the chain.'
  if (landed > 0) return `**Only ${landed} of ${steps.length} steps landed.**`
  const [first] = steps
  if (first?.outcome === 'mismatched') {
    return '**A transaction was mined, but not the one I expected.** Check it before you ask again.'
  }
  if (first?.outcome === 'given-up') return '**The wallet reported a failure.**'
  if (first?.outcome === 'rejected') {
    return first.attempt?.hashes.length
      ? '**The wallet withdrew the request after sending it.** I have not seen it land.'
      : '**You rejected the request**, and no step landed.'
  }
  return '**That did not go through as planned.**'
}

function stepLine({ call, outcome = 'skipped', minedHash, reason }: Step, index: number) {
  const hash = minedHash ? `  \n   ${code(minedHash)}` : ''
  const words =
    outcome === 'given-up' && reason ? ` It said: ${code(reason.replace(/[`\s]+/g, ' '))}` : ''
  return `${index + 1}. ${call.label}: ${outcomes[outcome]}.${words}${hash}`
}

/** Tells what became of each step, with balances read back from the chain. */
export async function reportOutcome(host: Host, { steps, dryRun }: BatchRequest) {
  const touched = assets.filter((asset) => dryRun.changes.some((change) => change.asset === asset))
  const anyMined = steps.some(({ minedHash }) => minedHash)
  const allowanceRemains =
    steps.some(({ call, outcome }) => call.kind === 'erc20_approve' && outcome === 'confirmed') &&
    steps.at(-1)?.outcome !== 'confirmed'
  return paragraphs(
    headline(steps),
    steps.map(stepLine).join('\n'),
    allowanceRemains && 'The approval landed and stays in place until it is used or replaced.',
    anyMined && touched.length > 0 && (await balanceTable(host, dryRun.simulation.from, touched)),
  )
}
