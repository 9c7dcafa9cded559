import { acquaintancesOf } from '#core/review/acquaintances.ts'
import { inspectCard, type Setting } from '#core/review/inspect-card.ts'
import { riskLines } from '#core/review/risk-lines.ts'
import { cardsOf } from '#core/thread/cards.ts'
import type { Thread } from '#core/thread/thread.ts'
import type { Terminal } from './terminal.ts'

/** What the App has staged, in words that come from the bytes, and with the bytes themselves. */
export function describeStaged(thread: Thread, setting: Setting) {
  const acquaintances = acquaintancesOf(thread)
  return Promise.all(
    cardsOf(thread, setting.wallet?.address).map(async (card) => {
      const summary = await inspectCard(card, { ...setting, acquaintances })
      const steps = summary.steps.map((step, index) => {
        const payload = card.steps[index]?.payload
        return {
          ...step,
          payload: payload?.kind === 'call' ? { ...payload, value: `${payload.value}` } : payload,
        }
      })
      return { ...summary, steps }
    }),
  )
}

export type StagedReport = Awaited<ReturnType<typeof describeStaged>>[number]

export function printStaged(reports: StagedReport[], terminal: Terminal): void {
  const inline = (text: string) => terminal.inline(text, 500)
  for (const report of reports) {
    const { state, headline, chainId, from, blockedBy, steps } = report
    terminal.line(`\n${state}: ${inline(headline)}`)
    if (from && chainId) terminal.line(`- From ${from} on chain ${chainId}`)
    if (blockedBy) terminal.line(`- Blocked by: ${inline(blockedBy)}`)
    for (const line of riskLines(report)) terminal.line(`- ${inline(line)}`)
    for (const [index, { does, claimedLabel, payload }] of steps.entries()) {
      const unread =
        payload?.kind === 'unsupported' ? payload.reason : 'Details arrive when the App commits.'
      terminal.line(`${index + 1}. ${inline(does.join('; ') || unread)}`)
      if (payload?.kind === 'call') terminal.line(`   To: ${payload.to}`)
      if (claimedLabel) terminal.line(`   The App's claim: "${inline(claimedLabel)}"`)
    }
  }
  if (reports.length > 0) terminal.line('\nNothing was signed: this command never signs.')
}
