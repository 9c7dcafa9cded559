import type { Hash } from 'viem'
import { hasCode, messageOf, PlaygroundError } from '../base/errors.ts'
import type { ChainReader } from '../evm/chain-reader.ts'
import type { Progress, RecordStep } from '../thread/outcome.ts'
import {
  type CallPayload,
  isSameCall,
  type MessagePayload,
  type Payload,
} from '../thread/request.ts'
import { adopt, belongsToTwin, carries, followCalls, type Search } from './follow-calls.ts'
import type { BundleStatus, Wallet } from './wallet.ts'

/** The next progress of all of a submission's steps, or of each in turn. */
export type Move = Progress | Progress[]

/** What one prompt sends: a message, a call, or a bundle of calls. Only `submit` prompts. */
export interface Submission {
  /** What to journal before the prompt, so that it can be found without the wallet's answer. */
  locate(): Promise<Partial<Progress>>
  /** Never rejects. `split` means that nothing was sent, and that the steps may go one by one. */
  submit(wallet: Wallet): Promise<Progress | 'split'>
  /** Where it stands if the page closed while the wallet was open. */
  interrupted: Progress
  track(progress: Progress): Promise<Move | undefined>
  /** Takes a hash that the user or the backend names, or rejects with the reason not to. */
  claim(progress: Progress, hash: Hash): Promise<Progress>
  /** Rejects while it may be on its way to the chain. */
  assertUnsent(): Promise<void>
}

export interface SendingContext {
  chain(chainId: number): Promise<ChainReader>
  bundleStatus(id: string): Promise<BundleStatus | undefined>
  others(): Promise<RecordStep[]>
  now(): number
}

type Calls = [CallPayload, ...CallPayload[]]

const closed = 'The page closed while the wallet was open.'

function refusal(error: unknown, otherwise: 'unknown' | 'failed'): Progress {
  if (hasCode(error, 'wallet-declined')) return { state: 'rejected' }
  const state = hasCode(error, 'wallet-not-ready') ? 'failed' : otherwise
  return { state, detail: messageOf(error) }
}

/** Unlike a signature, a transaction can have left the wallet whatever the wallet says. */
function refusalToSend(error: unknown): Progress {
  const progress = refusal(error, 'unknown')
  const { state } = progress
  return state === 'rejected' || state === 'failed' ? { ...progress, refused: state } : progress
}

function badHash(message: string): PlaygroundError {
  return new PlaygroundError('bad-input', message, {
    hint: "Copy the hash from the wallet's activity.",
  })
}

/** A signature that never reached the page cannot have gone anywhere, so it is never in doubt. */
function messageSubmission(message: MessagePayload): Submission {
  return {
    locate: async () => ({}),
    submit: (wallet) =>
      wallet.sign(message).then(
        (signature) => ({ state: 'signed', signature }),
        (error) =>
          hasCode(error, 'another-key')
            ? { state: 'failed', byAnotherKey: true }
            : refusal(error, 'failed'),
      ),
    interrupted: { state: 'failed', detail: closed },
    track: async () => undefined,
    claim: () => Promise.reject(badHash('A message has no hash.')),
    assertUnsent: async () => {},
  }
}

function callSubmission(calls: Calls, { chain, others, now }: SendingContext) {
  const [call] = calls
  const { chainId, from } = call
  const searchFor = async (progress: Progress): Promise<Search> => ({
    ...{ chain: await chain(chainId), batch: { chainId, from, calls } },
    ...{ progress, others, now: now() },
  })

  return {
    locate: async () => (await chain(chainId)).position(from),

    async submit(wallet) {
      try {
        const hash = await wallet.send(call)
        if (hash) return { state: 'pending', hash }
      } catch (error) {
        return refusalToSend(error)
      }
      const isContract = chain(chainId).then((reader) => reader.isContract(from))
      return (await isContract.catch(() => false))
        ? { state: 'unknown', awaitsOwners: true }
        : { state: 'unknown', detail: 'The wallet answered with something other than a hash.' }
    },

    interrupted: { state: 'unknown', detail: closed },
    track: async (progress) => followCalls(await searchFor(progress)),

    async claim(progress, hash) {
      const search = await searchFor(progress)
      const mined = await carries(search, hash)
      const sent = mined?.sent ?? (await search.chain.transaction(hash))
      if (!sent) throw badHash('The chain does not know that hash.')
      const isOwn = sent.from === from
      if (!mined && (!isOwn || calls.length > 1))
        throw badHash('That transaction is not mined yet, so what it does cannot be checked.')
      if (!(mined?.isMatch ?? isSameCall(sent, call)))
        throw badHash('That transaction is a different one from this step.')
      const isEarlier = isOwn
        ? sent.nonce < (progress.nonce ?? 0)
        : (mined?.sent.block ?? 0) <= (progress.block ?? 0)
      if (isEarlier || (await belongsToTwin(search, sent)))
        throw badHash('That transaction does the same, but belongs to another request.')
      return adopt(search, sent)
    },

    async assertUnsent() {
      const reader = await chain(chainId)
      if ((await reader.position(from)).nonce <= (await reader.minedNonce(from))) return
      throw new PlaygroundError('conflict', 'A transaction of this account is still pending.', {
        hint: 'It may be this one. Try again once it is mined.',
      })
    },
  } satisfies Submission
}

/** A wallet may take several transactions for a bundle, although it was asked for one. */
function spread(hashes: Hash[], count: number): Move {
  const [hash] = hashes
  if (hashes.length === 1) return { state: 'pending', hash, unseen: false }
  const detail = `The wallet sent it as ${hashes.length} transactions, and does not say which holds what.`
  return Array.from({ length: count }, (_, index) =>
    hashes.length === count
      ? { state: 'pending', hash: hashes[index], atomic: false, unseen: false }
      : { state: 'unestablished', hash: hashes[index] ?? hashes.at(-1), detail, unseen: false },
  )
}

/** EIP-5792. Once the wallet has named its transaction, that is followed like any other. */
function bundleSubmission(calls: Calls, surroundings: SendingContext): Submission {
  const onChain = callSubmission(calls, surroundings)
  return {
    ...onChain,

    async submit({ bundles }) {
      try {
        return bundles ? { state: 'pending', bundleId: await bundles.send(calls) } : 'split'
      } catch (error) {
        return hasCode(error, 'unsupported') ? 'split' : refusalToSend(error)
      }
    },

    async track(progress) {
      const { state, bundleId, hash, unseen } = progress
      const isAwaited = state === 'pending' && bundleId && !hash
      const status = isAwaited ? await surroundings.bundleStatus(bundleId) : undefined
      if (!status) return onChain.track(progress)
      if (status.state === 'mined') return spread(status.hashes, calls.length)
      if (status.state === 'waiting') return unseen ? { state, unseen: false } : undefined
      const detail = 'The wallet gave the bundle up before it reached the chain.'
      return { state: 'failed', refused: 'failed', detail, unseen: false }
    },
  }
}

export function submissionOf(
  [first, ...rest]: Payload[],
  surroundings: SendingContext,
): Submission {
  if (!first || first.kind === 'unsupported') throw new Error('There is nothing to send.')
  if (first.kind !== 'call') return messageSubmission(first)
  const calls: Calls = [first, ...rest.filter((payload) => payload.kind === 'call')]
  return (rest.length > 0 ? bundleSubmission : callSubmission)(calls, surroundings)
}
