import { bytesAlone, caution, eachIntent, serious, wholeRequest } from './rule.ts'

/** A Safe pays a refund in its native coin at no more than the real gas price, and in a token at any. */
export const safeRefund = eachIntent(bytesAlone, ({ intent }, { from, words }) => {
  if (intent.kind !== 'refund') return false
  const { asset, amount, receiver } = intent
  const payee = receiver ? words.party(receiver) : 'whoever submits it'
  const text = `The Safe also pays up to ${words.amount(asset, amount)} to ${payee} as a gas refund, even if its call fails. The request sets that amount, whatever the gas really costs.`
  return receiver === from ? caution(text) : serious(text)
})

export const unseenSafe = wholeRequest(bytesAlone, ({ steps, from, words }) =>
  steps.flatMap(({ intents, index: step }) =>
    [...new Set(intents.flatMap(({ safe }) => (safe && safe !== from ? safe : [])))].map(
      (safe) => ({
        ...caution(
          `This is read as a transaction of Safe ${words.short(safe)}. We do not check that it is a Safe, or simulate its balances.`,
        ),
        step,
        subject: safe,
      }),
    ),
  ),
)
