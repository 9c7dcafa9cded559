import type { Path } from './findings.ts'
import type { Guard } from './skill-schema.ts'

/** A place in the guard, and a clause on what is wrong there. */
type Fault = [Path, string]

const clusters = ['mainnet-beta', 'devnet', 'testnet', 'localnet']
const base58 = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'

function isPublicKey(text: string): boolean {
  const digits = [...text].map((letter) => base58.indexOf(letter))
  if (digits.length > 44 || digits.includes(-1)) return false
  const value = digits.reduce((sum, digit) => sum * 58n + BigInt(digit), 0n)
  const zeroBytes = text.length - text.replace(/^1+/, '').length
  return zeroBytes + (value ? Math.ceil(value.toString(16).length / 2) : 0) === 32
}

const forms = {
  contracts: [(text) => /^0x[\da-fA-F]{40}$/.test(text), 'an address of 20 bytes in hex'],
  selectors: [
    (text) => /^(0x[\da-fA-F]{8}|(?!0x)[^\s(]*\(\S*\))$/.test(text),
    '4 bytes in hex, or a signature with no spaces, such as buy(uint256,address)',
  ],
  program_ids: [isPublicKey, 'a key of 32 bytes in base58'],
  discriminators: [
    (text) => /^(0x[\da-fA-F]{16}|(?!0x)[a-z\d_]+)$/.test(text),
    "8 bytes in hex, or an instruction's name in snake_case",
  ],
} satisfies Record<string, [fits: (text: string) => boolean, wanted: string]>

/** Checks one table of named values, and the lists that may name only what it declares. */
function* checkTable(
  [family, key]: [string, keyof typeof forms],
  table: Record<string, string>,
  lists: Record<string, string[]>,
): Generator<Fault> {
  const [fits, wanted] = forms[key]
  for (const [name, value] of Object.entries(table)) {
    if (!fits(value)) yield [[family, key, name], `${family}.${key}.${name} must be ${wanted}`]
  }
  for (const [list, names] of Object.entries(lists)) {
    for (const name of names.filter((name) => !Object.hasOwn(table, name)))
      yield [[family, list], `${family}.${list} names ${name}, which is not in ${key}`]
  }
}

/** What the SDK's validator refuses in a skill's guard. */
export function* checkGuard({ id, evm, svm, limits }: Guard, skillId: string): Generator<Fault> {
  if (id && id !== skillId) yield [['id'], `id is "${id}", and must be the skill's`]
  if (evm) {
    const { allowed_contracts, approve_spenders, allowed_selectors } = evm
    yield* checkTable(['evm', 'contracts'], evm.contracts, { allowed_contracts, approve_spenders })
    yield* checkTable(['evm', 'selectors'], evm.selectors, { allowed_selectors })
    if (evm.chain_ids.length === 0) yield [['evm', 'chain_ids'], 'evm.chain_ids must name a chain']
  }
  if (svm) {
    const { allowed_programs, allowed_discriminators } = svm
    yield* checkTable(['svm', 'program_ids'], svm.program_ids, { allowed_programs })
    yield* checkTable(['svm', 'discriminators'], svm.discriminators, { allowed_discriminators })
    for (const name of svm.clusters.filter((name) => !clusters.includes(name)))
      yield [['svm', 'clusters'], `the cluster "${name}" is none of ${clusters.join(', ')}`]
  }
  const { hard_cap, confirm_cap } = limits ?? {}
  if (hard_cap != null && confirm_cap != null && confirm_cap > hard_cap)
    yield [['limits', 'confirm_cap'], 'limits.confirm_cap is above hard_cap']
}
