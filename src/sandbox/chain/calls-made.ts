import {
  type Address,
  type Hash,
  type Hex,
  isAddressEqual,
  TransactionNotFoundError,
  zeroHash,
} from 'viem'
import type { Call, Chain } from './chain.ts'

/** A node of the `callTracer`'s tree. */
type Frame = {
  type: string
  from: Address
  to?: Address
  value?: Hex
  input: Hex
  output?: Hex
  error?: string
  calls?: Frame[]
}
type Trace = {
  Method: 'debug_traceTransaction'
  Parameters: [Hash, { tracer: 'callTracer' }]
  ReturnType: Frame
}

/** `id` names one call on the chain, so that it can settle one request and no more. */
type CallMade = Frame & { id: string; isUndone: boolean }
export type Mined = { hash: Hash; blockNumber: bigint; input: Hex; calls: CallMade[] }
export type Verdict = { outcome: 'confirmed' | 'reverted' | 'failed-inside'; id?: string }

/** `transfer`, `approve` and `transferFrom`, which may fail by returning false. */
const tokenSelectors = ['0xa9059cbb', '0x095ea7b3', '0x23b872dd']

function flatten({ calls = [], ...frame }: Frame, id: string, isInFailure: boolean): CallMade[] {
  const isUndone = isInFailure || frame.error !== undefined
  const inner = calls.flatMap((each, index) => flatten(each, `${id}.${index}`, isUndone))
  return [{ ...frame, id, isUndone }, ...inner]
}

/**
 * Every call in a transaction, once it is mined. The trace shows what an account did whoever sent
 * the transaction, so no kind of relayer or smart account has to be known here.
 */
export async function readMined({ client }: Chain, hash: Hash): Promise<Mined | undefined> {
  const sent = await client.getTransaction({ hash }).catch((error) => {
    if (!(error instanceof TransactionNotFoundError)) throw error
  })
  if (!sent?.blockHash) return undefined
  const root = await client.request<Trace>({
    method: 'debug_traceTransaction',
    params: [hash, { tracer: 'callTracer' }],
  })
  const { blockNumber, input } = sent
  return { hash, blockNumber, input, calls: flatten(root, hash, false) }
}

function isSame(made: Frame, { from, to, value, data }: Call & { from: Address }) {
  // A wallet may add a tag of its own after the arguments, which the contract never reads.
  const hasData = data === '0x' ? made.input === data : made.input.startsWith(data.toLowerCase())
  return (
    made.type === 'CALL' &&
    made.to !== undefined &&
    isAddressEqual(made.from, from) &&
    isAddressEqual(made.to, to) &&
    BigInt(made.value ?? 0) === value &&
    hasData
  )
}

/** What became of a call in a transaction. Undefined when it is not there, or only as `taken`. */
export function findCall(
  { input, calls }: Mined,
  call: Call & { from: Address },
  taken: ReadonlySet<string> = new Set(),
): Verdict | undefined {
  const failure = calls[0]?.isUndone ? 'reverted' : 'failed-inside'
  const same = calls.filter((made) => isSame(made, call))
  const free = same.filter(({ id }) => !taken.has(id))
  const made = free.find(({ isUndone }) => !isUndone) ?? free[0]
  if (made) {
    const saidFalse = tokenSelectors.includes(made.input.slice(0, 10)) && made.output === zeroHash
    return { id: made.id, outcome: made.isUndone || saidFalse ? failure : 'confirmed' }
  }
  // An account that fails early never reaches the call that it was handed.
  const wasHanded = [call.to, call.data].every((part) =>
    input.includes(part.slice(2).toLowerCase()),
  )
  const hasFailed = calls.some(
    ({ to, isUndone }) => isUndone && to && isAddressEqual(to, call.from),
  )
  return wasHanded && hasFailed ? { outcome: failure } : undefined
}
