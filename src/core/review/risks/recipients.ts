import { size } from 'viem'
import { describeIntent } from '../../evm/decode/describe-intent.ts'
import type { Intent } from '../../evm/decode/intent.ts'
import { nativeSpent, otherOwnerOf, rolesOf } from '../../evm/decode/roles.ts'
import { bytesAlone, caution, type DecodedStep, eachIntent, eachStep, serious } from './rule.ts'

/** The zero address, the precompiles just above it, and the customary "dead" ones. */
const burnAddress = /^0x(0{36}[0-9a-f]{4}|0{64}|dead0{36}|dead0{18}42069420694206942069)$/i

function deliveredBy(intent: Intent) {
  if (intent.kind === 'send-nft') return intent.token
  if (intent.kind === 'vault')
    return intent.action === 'deposit' || intent.action === 'mint' ? intent.vault : intent.asset
  const { pays, receives, isExchange, arrives } = rolesOf(intent)
  return arrives?.token ?? (isExchange ? receives : pays)[0]?.asset
}

export const sentToOwnContract = eachIntent(bytesAlone, ({ intent }, { words }) => {
  const { recipient } = rolesOf(intent)
  return (
    recipient &&
    deliveredBy(intent) === recipient &&
    serious(
      `This sends ${words.token(recipient)} to the token's own contract, where it is almost always lost for good.`,
    )
  )
})

/** A plain transfer of a token to another address than its own. Only the native coin runs the payee's code. */
function transferIn(intent: Intent) {
  if (intent.kind !== 'send' && intent.kind !== 'send-nft') return undefined
  const token = intent.kind === 'send' ? intent.asset : intent.token
  return token === 'native' || token === intent.to ? undefined : { token, to: intent.to }
}

/** Any other contract may be a smart account or a treasury, and so a fine payee. */
export const sentToWrongContract = eachIntent(
  ({ intent }, { from, words }) => {
    const to = transferIn(intent)?.to
    return (
      to &&
      to !== from &&
      !words.facts[to] &&
      !burnAddress.test(to) &&
      `Whether ${words.short(to)} is a contract in which tokens are lost.`
    )
  },
  ({ intent }, { from, words }) => {
    const transfer = transferIn(intent)
    if (!transfer || transfer.to === (intent.safe ?? from)) return false
    const { token, to } = transfer
    const sends = `This sends ${words.token(token)} straight to ${words.party(to)}`
    if (words.contractName(to)) {
      return serious(
        `${sends}, which does not credit a plain transfer. What is left there is lost, or taken by someone else.`,
      )
    }
    const { decimals, isNft } = words.facts[to] ?? {}
    return (
      (decimals !== undefined || !!isNft) &&
      serious(`${sends}. Tokens sent to another token's contract are almost always lost for good.`)
    )
  },
)

export const burnedOnArrival = eachIntent(bytesAlone, ({ intent }, { words }) => {
  const { recipient } = rolesOf(intent)
  return (
    recipient &&
    burnAddress.test(recipient) &&
    serious(
      `The recipient, ${words.short(recipient)}, is an address that nobody owns. Whatever goes there is destroyed.`,
    )
  )
})

const payer = ({ safe }: Intent) =>
  safe ? { pays: 'The Safe pays', self: 'the Safe' } : { pays: 'You pay', self: 'you' }

export const outputToSomeoneElse = eachIntent(bytesAlone, ({ intent }, { from, words }) => {
  const { recipient, isExchange, receives, destinationChain } = rolesOf(intent)
  if (!isExchange || !recipient || recipient === (intent.safe ?? from)) return false
  const { pays, self } = payer(intent)
  if (destinationChain !== undefined) {
    const there = words.chain(destinationChain)
    return serious(
      recipient.length > from.length
        ? `On ${there} this goes to ${words.short(recipient)}, and we cannot tell whose address that is. Check all of it: a bridge cannot be undone.`
        : `${pays}, but on ${there} the money goes to ${words.short(recipient)}, not to ${self}.`,
    )
  }
  const other = words.party(recipient)
  if (intent.kind === 'lend') {
    return serious(
      {
        supply: `${pays}, but the deposit will belong to ${other}, not to ${self}.`,
        repay: `${pays} off the debt of ${other}.`,
        borrow: `The borrowed ${words.token(intent.asset)} goes to ${other}, not to ${self}.`,
        withdraw: `The withdrawn ${words.token(intent.asset)} goes to ${other}, not to ${self}.`,
      }[intent.action],
    )
  }
  const [only, second] = receives
  const output = only && !second ? `the ${words.token(only.asset)}` : 'what comes back'
  return serious(`${pays}, but ${output} goes to ${other}, not to ${self}.`)
})

export const someoneElsesPosition = eachIntent(bytesAlone, ({ intent }, { from, words }) => {
  const { owner, isExchange } = rolesOf(intent)
  if (!isExchange) {
    const other = otherOwnerOf(intent, from)
    const act = intent.kind === 'allow' ? 'permit is for' : 'moves'
    return (
      other && serious(`This ${act} the tokens of ${words.party(other)}, which is another account.`)
    )
  }
  return (
    owner &&
    owner !== (intent.safe ?? from) &&
    serious(`This draws on the position of ${words.party(owner)}, which is another account.`)
  )
})

export const handsOverControl = eachIntent(bytesAlone, ({ intent }, { words }) => {
  const account = intent.safe ? 'the Safe' : 'the account'
  if (intent.kind === 'delegatecall') {
    return serious(
      `This is a delegatecall. The code at ${words.party(intent.target)} can take all that ${account} holds, and change who owns it.`,
    )
  }
  return (
    intent.kind === 'control' &&
    serious(
      `This changes who has power over ${intent.safe ? "the Safe's" : 'your'} funds: ${describeIntent(intent, words)}.`,
    )
  )
})

function bridgesToSelf(intent: Intent, from: string) {
  const { recipient, destinationChain } = rolesOf(intent)
  return recipient === (intent.safe ?? from) ? destinationChain : undefined
}

/** A contract's address on one chain may be nobody's, or somebody else's, on another. */
export const contractOnOtherChain = eachIntent(
  ({ intent }, { from, words }) =>
    bridgesToSelf(intent, from) !== undefined &&
    !words.facts[from]?.code &&
    'Whether your address is also yours on the other chain.',
  ({ intent }, { from, words }) => {
    const there = bridgesToSelf(intent, from)
    return (
      there !== undefined &&
      (!!intent.safe || words.facts[from]?.code === 'contract') &&
      caution(
        `The recipient is a smart account on this chain. Check that you control the same address on ${words.chain(there)}.`,
      )
    )
  },
)

const calledBy = ({ payload }: DecodedStep) =>
  payload.kind === 'call' && payload.data !== '0x' ? payload.to : undefined

/** Four bytes of text could as well be a function's selector, so they do not count. */
const isNote = ({ payload, intents: [first] }: DecodedStep) =>
  payload.kind === 'call' && size(payload.data) !== 4 && first?.kind === 'send' && !!first.note

export const dataWithoutCode = eachStep(
  (step, { words }) => {
    const to = calledBy(step)
    return to && !words.facts[to]?.code && `Whether there is a contract at ${words.short(to)}.`
  },
  (step, { words }) => {
    const to = calledBy(step)
    if (!to || words.facts[to]?.code !== 'none' || isNote(step)) return false
    const value = nativeSpent(step.intents)
    const paid =
      value > 0n
        ? `pay ${words.amount('native', value)} to that address, and do nothing else`
        : 'do nothing'
    return serious(
      `There is no contract at ${words.short(to)} on this chain. The call will look successful, but will ${paid}.`,
    )
  },
)
