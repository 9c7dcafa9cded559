import { type Address, checksumAddress } from 'viem'
import * as z from 'zod/mini'

const form = /^0[xX][0-9a-fA-F]{40}$/

export const wrongChecksum = 'Its checksum is wrong, so it may hold a typo'

const checksummed = (text: string) => checksumAddress(`0x${text.slice(2).toLowerCase()}`)

/** Mixed letter case is a checksum (EIP-55). An address in one case has none, so it cannot fail. */
export function hasWrongChecksum(text: unknown): boolean {
  if (typeof text !== 'string' || !form.test(text)) return false
  const digits = text.slice(2)
  return /[a-f]/.test(digits) && /[A-F]/.test(digits) && checksummed(text).slice(2) !== digits
}

/**
 * The one way from text to an address. A fresh checksum on a mistyped one would also hide the typo
 * from the wallet, so Biome allows viem's `getAddress`, which gives one, nowhere in the product.
 */
export function parseAddress(text: unknown): Address | undefined {
  const isSound = typeof text === 'string' && form.test(text) && !hasWrongChecksum(text)
  return isSound ? checksummed(text) : undefined
}

/** For text that has to be an address, such as 20 bytes of calldata. */
export function toAddress(text: string): Address {
  const address = parseAddress(text)
  if (address) return address
  throw new Error(`${text} is not an address${hasWrongChecksum(text) ? `. ${wrongChecksum}` : ''}.`)
}

export const addressSchema = z.pipe(
  z.string().check(
    z.regex(form, 'Expected an address: 0x and 40 hex digits'),
    z.refine((text) => !hasWrongChecksum(text), wrongChecksum),
  ),
  z.transform(toAddress),
)

/** The addresses that a person wrote. A mistyped one comes in lower case, with no checksum. */
export function addressesIn(text: string): { address: Address; isMistyped: boolean }[] {
  return (text.match(/(?<![0-9a-z])0x[0-9a-f]{40}(?![0-9a-z])/gi) ?? []).map((written) => ({
    address: parseAddress(written) ?? (written.toLowerCase() as Address),
    isMistyped: hasWrongChecksum(written),
  }))
}
