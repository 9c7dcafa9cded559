import { differences, looksAlike } from '#core/base/look-alike.ts'

/** An address, whole or shortened, or an amount with its symbol. */
const unbroken =
  /(\b0x[0-9a-fA-F]{40}\b|0x[0-9a-fA-F]{4,16}…[0-9a-fA-F]{4}|(?<!\S)\d[\d,.]{0,13} [A-Z]{2,6}\b)/

const isWholeAddress = (part: string) => /^0x[0-9a-f]{40}$/i.test(part)

/** Marks the digits that set it apart from a look-alike in the same sentence. */
function WholeAddress({ value, beside }: { value: string; beside: string[] }) {
  const twin = beside.find((other) => looksAlike(value, other))
  const places = differences(value, twin ?? value)
  const start = places[0] ?? value.length
  const end = (places.at(-1) ?? value.length) + 1
  return (
    <span className="font-mono text-xs">
      {value.slice(0, start)}
      {twin && <b className="underline underline-offset-2">{value.slice(start, end)}</b>}
      {value.slice(end)}
    </span>
  )
}

/** A line would otherwise break after an address's ellipsis, or between an amount and its symbol. */
export function Sentence({ text }: { text: string }) {
  const parts = text.split(unbroken)
  return parts.map((part, index) => {
    if (index % 2 === 0) return part
    const key = `${index} ${part}`
    return isWholeAddress(part) ? (
      <WholeAddress key={key} value={part} beside={parts.filter(isWholeAddress)} />
    ) : (
      <span key={key} className="whitespace-nowrap">
        {part}
      </span>
    )
  })
}
