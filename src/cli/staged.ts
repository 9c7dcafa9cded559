import { createClient, http } from 'viem'
import type { WalletState } from '#core/backend/backend.ts'
import { knownChains } from '#core/known-chains.ts'
import type { SandboxInfo } from '#core/sandbox-info.ts'
import type { Thread } from '#core/thread/thread.ts'
import { type Card, cardsOf } from '#core/transactions/cards.ts'
import { type Facts, readFacts } from '#core/transactions/decode/contract-facts.ts'
import { describeIntent, headlineOf } from '#core/transactions/decode/describe-intent.ts'
import { reviewCard } from '#core/transactions/review.ts'
import type { Terminal } from './terminal.ts'

interface Setting {
  wallet: WalletState | undefined
  /** The only chain that is read. Elsewhere, tokens are named by address and counted in base units. */
  chain: SandboxInfo['chain'] | undefined
}

async function describeCard(card: Card, { wallet, chain }: Setting) {
  const isOwnChain = chain !== undefined && chain.id === card.chainId
  const known = knownChains.find(({ id }) => id === card.chainId)
  const review = (facts: Facts) =>
    reviewCard(card, {
      facts,
      abis: {},
      wallet,
      unresolved: [],
      nativeSymbol: isOwnChain ? 'ETH' : known?.nativeCurrency.symbol,
      chainName: (id) => `chain ${id}`,
      now: Date.now(),
    })
  const client = isOwnChain && createClient({ transport: http(chain.rpcUrl) })
  const { intents, words } = review(client ? await readFacts(client, review({}).addresses) : {})
  const isWhole = intents.every((own) => own.length > 0)
  return {
    state: card.state,
    headline: (isWhole && headlineOf(intents.flat(), words)) || undefined,
    chainId: card.chainId,
    from: card.from,
    blockedBy: card.blockedBy,
    steps: card.steps.map(({ label, payload }, index) => ({
      does: (intents[index] ?? []).map((intent) => describeIntent(intent, words)),
      claimedLabel: label,
      payload: payload?.kind === 'call' ? { ...payload, value: `${payload.value}` } : payload,
    })),
  }
}

export type StagedReport = Awaited<ReturnType<typeof describeCard>>

/** What the App has staged, in words that come from the bytes. */
export function describeStaged(thread: Thread, setting: Setting): Promise<StagedReport[]> {
  const cards = cardsOf(thread, setting.wallet?.address)
  return Promise.all(cards.map((card) => describeCard(card, setting)))
}

export function printStaged(reports: StagedReport[], terminal: Terminal): void {
  const inline = (text: string) => terminal.inline(text, 500)
  for (const { state, headline, chainId, from, blockedBy, steps } of reports) {
    terminal.line(`\n${state}: ${inline(headline ?? 'A request that cannot be read in full')}`)
    if (from && chainId) terminal.line(`- From ${from} on chain ${chainId}`)
    if (blockedBy) terminal.line(`- Blocked by: ${inline(blockedBy)}`)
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
