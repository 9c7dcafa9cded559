import { formatUnits } from 'viem'
import { differences } from './look-alike.ts'

/** Every digit, with thousands grouped. */
export function formatAmount(amount: bigint, decimals = 0): string {
  const [whole = '0', fraction] = formatUnits(amount < 0n ? -amount : amount, decimals).split('.')
  const grouped = BigInt(whole).toLocaleString('en')
  return `${amount < 0n ? '-' : ''}${grouped}${fraction ? `.${fraction}` : ''}`
}

/** All that is left of it when it is shortened. */
export const endsOf = (hex: string) => (hex.slice(0, 6) + hex.slice(-4)).toLowerCase()

/** Where one of the `others` would shorten alike, the start runs on past the place where they part. */
export function shortHex(hex: string, others: readonly string[] = []): string {
  const ends = endsOf(hex)
  const partings = others.flatMap((other) =>
    endsOf(other) === ends ? differences(hex, other).slice(0, 1) : [],
  )
  const start = Math.max(6, ...partings.map((at) => at + 4))
  return hex.length > start + 8 ? `${hex.slice(0, start)}…${hex.slice(-4)}` : hex
}

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

/** Cuts between words only, so that a credential stays whole for whatever redacts it later. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text
  const kept = text.slice(0, length + 1)
  return `${kept.slice(0, Math.max(0, kept.search(/[\s",][^\s",]*$/)))}…`
}

/** A recent moment, in the reader's own calendar and time zone. */
export function formatMoment(at: number, more?: Intl.DateTimeFormatOptions): string {
  const parts = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const
  return new Date(at).toLocaleString(undefined, { ...parts, ...more })
}
