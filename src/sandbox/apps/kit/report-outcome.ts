import { assets } from '../../chain/assets.ts'
import type { Batch, Outcome, Step } from '../../engine/batch.ts'
import type { Host } from '../../engine/host.ts'
import { balanceTable } from './balances.ts'
import { code, paragraphs } from './markdown.ts'

const outcomes: Record<Outcome, string> = {
  confirmed: 'confirmed',
  rejected: 'declined',
  reverted: 'reverted on the chain, and cost only gas',
  mismatched: 'not matched: the transaction that was mined is not the one I expected',
  expired: 'expired unsigned',
  skipped: 'never sent, because an earlier step failed',
}

function headline(steps: Step[]) {
  const landed = steps.filter(({ outcome }) => outcome === 'confirmed').length
  if (landed === steps.length) return '**Done.** It is confirmed on the chain.'
  if (landed > 0) return `**Only ${landed} of ${steps.length} steps landed.**`
  if (steps[0]?.outcome === 'rejected') return '**You rejected the request**, and no step landed.'
  return '**That did not go through as planned.**'
}

function stepLine({ call, outcome = 'skipped', minedHash }: Step, index: number) {
  const hash = minedHash ? `  \n   ${code(minedHash)}` : ''
  return `${index + 1}. ${call.label}: ${outcomes[outcome]}.${hash}`
}

/** Tells what became of each step, with balances read back from the chain. */
export async function reportOutcome(host: Host, { steps, review }: Batch) {
  const touched = assets.filter((asset) => review.changes.some((change) => change.asset === asset))
  const anyMined = steps.some(({ minedHash }) => minedHash)
  const allowanceRemains =
    steps.some(({ call, outcome }) => call.kind === 'erc20_approve' && outcome === 'confirmed') &&
    steps.at(-1)?.outcome !== 'confirmed'
  return paragraphs(
    headline(steps),
    steps.map(stepLine).join('\n'),
    allowanceRemains && 'The approval landed and stays in place until it is used or replaced.',
    anyMined && touched.length > 0 && (await balanceTable(host, review.simulation.from, touched)),
  )
}
