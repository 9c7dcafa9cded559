import type { Address } from 'viem'
import * as z from 'zod/mini'
import { wrongChecksum } from '#core/base/address.ts'
import { absentContract, forkAdvice, playgroundLimit } from '#core/base/playground-limit.ts'
import type { Chain } from '../chain/chain.ts'
import type { Tool } from '../engine/app.ts'
import type { Host } from '../engine/host.ts'
import type { ToolCall } from '../engine/thread.ts'

/** What a model learns of a call, and what a route may bind of it. */
export type Ran = {
  result: unknown
  /** It ran, and what it found was bad: an enforced route may stop here. */
  failed?: boolean
  /** What `bind_as` names, where that is not the whole result. */
  value?: unknown
  /** The id of the call that it staged. */
  stagedId?: number
  /** The id of the wallet request whose outcome `bind_as` names. */
  awaits?: string
}

/** A tool of the host's. It logs its own call, unless it throws. */
export type HostTool = Omit<Tool, 'name'> & {
  /** Aomi has renamed most of them. The first is the name in its SDK's routes. */
  names: [string, ...string[]]
  run(host: Host, call: ToolCall): Promise<Ran>
}

/** A model's readiest repair is to change the letter case, which would keep the typo. */
export function mistyped(subject: string): never {
  throw new Error(
    `${subject}: ${wrongChecksum}. Do not change its letter case. Copy it again from its source, or ask the user.`,
  )
}

/** The error is the model's to read, so it names each argument at fault. */
export function readArguments<Args>({ args }: ToolCall, schema: z.ZodMiniType<Args>): Args {
  const parsed = schema.safeParse(args)
  if (parsed.success) return parsed.data
  const typo = parsed.error.issues.find(({ message }) => message === wrongChecksum)
  if (typo) mistyped(`The address in "${typo.path.join('.')}"`)
  const faults = parsed.error.issues.map(({ path }) => path.join('.'))
  throw new Error(`These arguments are missing or invalid: ${[...new Set(faults)].join(', ')}.`)
}

/** Models write integers bare, as decimal text and as hex. A fraction is never rounded. */
export const integerSchema = z.pipe(
  z.union([z.bigint(), z.int(), z.string().check(z.regex(/^(-?\d{1,80}|0x[0-9a-f]{1,64})$/i))]),
  z.transform((value) => BigInt(value)),
)

export const chainField = { chain_id: z.nullish(integerSchema) }

export function lackingChain({ chain }: Host, id: number | bigint): string {
  const lack = chain.others?.has(Number(id))
    ? `Chain ${id} can only be read here: transactions and signatures are for chain ${chain.id}, which is the first --fork-url, or a journey's chain_id.`
    : `Chain ${id} is not available here, and there is no fallback network. The local chain is ${chain.id}. ${forkAdvice(id)}`
  return `${lack} ${playgroundLimit}`
}

/** A call that names no chain means the wallet's. Running it on another would be a fallback. */
const meantChain = (host: Host, named: bigint | null | undefined) =>
  BigInt(named ?? host.walletChainId ?? host.chain.id)

export function requireChain(host: Host, named: bigint | null | undefined): void {
  const id = meantChain(host, named)
  if (id !== BigInt(host.chain.id)) throw new Error(lackingChain(host, id))
}

export async function chainToRead(host: Host, named: bigint | null | undefined): Promise<Chain> {
  const open = host.chain.others?.get(Number(meantChain(host, named)))
  if (open) return open()
  requireChain(host, named)
  return host.chain
}

export async function requireContract(chain: Chain, address: Address): Promise<void> {
  if (await chain.client.getCode({ address })) return
  throw new Error(
    chain.isEmpty
      ? `${absentContract(address, chain.id)} ${playgroundLimit}`
      : `There is no contract at ${address} on chain ${chain.id}.`,
  )
}

export function requireWallet({ wallet }: Host) {
  if (wallet) return wallet
  throw new Error('No wallet is connected. Ask the user to connect one, and to ask again.')
}
