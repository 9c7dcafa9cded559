import { isApproval, isOpaque } from '../../evm/decode/intent.ts'
import { addressesOf, rolesOf } from '../../evm/decode/roles.ts'
import type { DecodedStep, RiskContext } from './rule.ts'

/** What a label names that the request lacks, and whether the bytes show that to be false. */
interface Strays {
  strays: string[]
  isFalse: boolean
}

// biome-ignore format: a table
const chainIds: Record<string, number | string> = {
  ethereum: 1, optimism: 10, bsc: 56, gnosis: 100, unichain: 130, polygon: 137, zksync: 324, mantle: 5000,
  base: 8453, arbitrum: 42161, avalanche: 43114, linea: 59144, blast: 81457, scroll: 534352, solana: 'Solana',
  mainnet: 1, op: 10, bnb: 56, celo: 42220,
}
const chainNames = new RegExp(
  String.raw`(?<![a-z]|\d )(${Object.keys(chainIds).join('|')})(?![a-z]| safe| units)`,
  'gi',
)
/** Away from a bridge, these may be a coin or a plain word, as in "Base salary". */
const unsureName = /^(mainnet|op|bnb|celo)$/i
const plainWord = /^(base|blast|scroll|mantle|optimism|avalanche)$/i
const writtenAddress = /0x([\da-f]{40}(?![\da-f])|[\da-f]{3,}\.{2,3}[\da-f]{3,})/gi

/** The chains that these steps deliver to, and their addresses in lower case. */
export function placesOf(steps: DecodedStep[], from: string) {
  const roles = steps.flatMap(({ intents }) => intents.map(rolesOf))
  const addresses = [
    from,
    ...steps.flatMap(({ payload }) => (payload.kind === 'call' ? payload.to : [])),
    ...steps.flatMap(({ intents }) => intents.flatMap(addressesOf)),
    ...roles.flatMap(({ recipient }) => recipient ?? []),
  ]
  return {
    ends: [...new Set(roles.flatMap(({ destinationChain }) => destinationChain ?? []))],
    addresses: new Set(addresses.map((address) => address.toLowerCase())),
  }
}

/** `places` are those of the whole batch. */
export interface PlacesContext extends RiskContext {
  places: ReturnType<typeof placesOf>
}

export function strayChains(
  text: string,
  { intents }: DecodedStep,
  context: PlacesContext,
): Strays {
  const { chainId, words } = context
  const { ends } = context.places
  // A test network goes by its main network's name, as Base Sepolia does.
  const isNameOf = (name: string, chain: number | string) =>
    chainIds[name.toLowerCase()] === chain ||
    `${words.chain(chain)}`
      .replace(/^Sepolia/, 'Ethereum')
      .split(' ')
      .includes(name)
  const names = [...text.matchAll(chainNames)].flatMap(({ 0: name, index }) => {
    const isProper = /^[A-Z]/.test(name) && !/(^|[.:(])\s*$/.test(text.slice(0, index))
    return ends.length > 0 || (!unsureName.test(name) && (isProper || !plainWord.test(name)))
      ? name
      : []
  })
  const isNamed = (chain: number | string) => names.some((name) => isNameOf(name, chain))
  const strays = names.filter((name) => ![chainId, ...ends].some((chain) => isNameOf(name, chain)))
  // An approval's label may look ahead to a bridge, and a local chain may stand in for any.
  const canTell =
    !intents.some(isOpaque) &&
    (ends.length > 0 || (!intents.every(isApproval) && Object.values(chainIds).includes(chainId)))
  const isFalse =
    canTell && strays.length > 0 && !(ends.length > 0 ? ends : [chainId]).some(isNamed)
  return { strays, isFalse }
}

function fits(written: string, address: string): boolean {
  const [start = '', end] = written.toLowerCase().split(/\.+/)
  const whole = address.toLowerCase()
  if (end === undefined) return whole === start
  return whole.startsWith(start) && whole.endsWith(end) && whole.length >= (start + end).length
}

export function strayAddresses(text: string, step: DecodedStep, context: PlacesContext): Strays {
  const written = text.match(writtenAddress) ?? []
  if (written.length === 0) return { strays: [], isFalse: false }
  const absentFrom = ({ addresses }: PlacesContext['places']) =>
    written.filter(
      (one) => !addresses.has(one.toLowerCase()) && ![...addresses].some((held) => fits(one, held)),
    )
  const strays = absentFrom(context.places)
  // A label may speak for the whole batch, but a payment's must then name its own payee too.
  const paysAnother =
    absentFrom(placesOf([step], context.from)).length > 0 &&
    step.intents.every((one) => one.kind === 'send' && !written.some((to) => fits(to, one.to)))
  return { strays, isFalse: paysAnother || (strays.length > 0 && !step.intents.some(isOpaque)) }
}
