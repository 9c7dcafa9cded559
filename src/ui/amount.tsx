import { use } from 'react'
import { formatAmount, shortHex } from '#core/base/format.ts'
import { NearbyAddresses } from './address.tsx'

interface Props {
  amount: bigint
  decimals?: number | undefined
  symbol?: string | undefined
  /** Names the token when its symbol is unknown. */
  asset?: string | undefined
}

/** Shows every digit, with the ones that hardly matter set smaller. */
export function Amount({ amount, decimals, symbol, asset }: Props) {
  const text = formatAmount(amount, decimals)
  const lead = /^(-?0\.0*\d{1,4}|[^.]*(\.\d{1,4})?)/.exec(text)?.[0] ?? text
  const name = symbol ?? (asset && shortHex(asset, use(NearbyAddresses)))
  return (
    <span className="wrap-anywhere tabular-nums">
      {lead}
      <span className="font-normal text-[0.8em] text-muted">{text.slice(lead.length)}</span>{' '}
      {decimals === undefined ? `base units${name ? ` of ${name}` : ''}` : name}
    </span>
  )
}
