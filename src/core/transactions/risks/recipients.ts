import { shortHex } from '../../format.ts'
import type { Intent } from '../decode/intent.ts'
import { type Concern, eachIntent, type Rule, serious, unchecked } from './rule.ts'

/** The zero address, the precompiles just above it, and the customary "dead" ones. */
const burnAddress = /^0x(0{36}[0-9a-f]{4}|dead0{36}|dead0{18}42069420694206942069)$/i

function deliveredBy(intent: Intent) {
  if (intent.kind === 'send') return intent.asset
  if (intent.kind === 'send-nft') return intent.token
  if (intent.kind === 'swap') return intent.assetOut
  return intent.kind === 'vault' ? intent.vault : undefined
}

export const sentToOwnContract = eachIntent((intent, { words }) => {
  if (!('to' in intent)) return false
  return (
    deliveredBy(intent) === intent.to &&
    serious(
      `This sends ${words.token(intent.to)} to the token's own contract, where it is almost always lost for good.`,
    )
  )
})

export const burnedOnArrival = eachIntent(
  (intent) =>
    'to' in intent &&
    burnAddress.test(intent.to) &&
    serious(
      `The recipient, ${shortHex(intent.to)}, is an address that nobody owns. Whatever goes there is destroyed.`,
    ),
)

export const outputToSomeoneElse = eachIntent((intent, { from, words }) => {
  if (intent.kind !== 'swap' && intent.kind !== 'vault' && intent.kind !== 'liquidity') return false
  const output = intent.kind === 'swap' ? `the ${words.token(intent.assetOut)}` : 'what comes back'
  return (
    intent.to !== from &&
    serious(`You pay, but ${output} goes to ${words.party(intent.to)}, not to you.`)
  )
})

export const dataWithoutCode: Rule = ({ steps, words }) =>
  steps.flatMap(({ index: step, payload }): Concern[] => {
    if (payload.kind !== 'call' || payload.data === '0x') return []
    const code = words.facts[payload.to]?.code
    const to = shortHex(payload.to)
    if (!code) return [{ ...unchecked(`Whether there is a contract at ${to}.`), step }]
    const text = `There is no contract at ${to} on this chain. The call will look successful and do nothing, and any value sent with it is gone.`
    return code === 'none' ? [{ ...serious(text), step }] : []
  })
