import { type Address as HexAddress, isHex } from 'viem'
import { detailsOf } from '#core/evm/decode/describe-intent.ts'
import type { Intent } from '#core/evm/decode/intent.ts'
import { amountsOf } from '#core/evm/decode/roles.ts'
import type { Wording } from '#core/evm/decode/wording.ts'
import { Address } from '#ui/address.tsx'
import { Fact } from '#ui/facts.tsx'

interface Props {
  intents: Intent[]
  words: Wording
  /** Shown already, so not repeated. */
  target?: HexAddress
}

/** Rows for a `Facts` list. */
export function IntentDetails({ intents, words, target }: Props) {
  const details = intents.flatMap((intent) => detailsOf(intent, words, target))
  const unique = new Map(details.map((detail) => [JSON.stringify(detail), detail]))
  const lacksDecimals = intents
    .flatMap(amountsOf)
    .some(({ asset }) => words.units(asset).decimals === undefined)
  return (
    <>
      {[...unique].map(([key, detail]) => (
        <Fact key={key} name={detail.name}>
          {'address' in detail ? (
            <Address value={detail.address} name={words.name(detail.address)} />
          ) : isHex(detail.text) ? (
            <code className="text-xs">{detail.text}</code>
          ) : (
            detail.text
          )}
        </Fact>
      ))}
      {lacksDecimals && (
        <Fact name="Units">
          The token's decimals could not be read, so amounts are in base units.
        </Fact>
      )}
    </>
  )
}
