/** A shortened address, or an amount with its symbol. Both are short enough for any line. */
const unbroken = /(0x[0-9a-fA-F]{4,16}…[0-9a-fA-F]{4}|(?<!\S)\d[\d,.]{0,13} [A-Z]{2,6}\b)/

/** A line would otherwise break after an address's ellipsis, or between an amount and its symbol. */
export function Sentence({ text }: { text: string }) {
  return text.split(unbroken).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: a part may come twice
      <span key={index} className="whitespace-nowrap">
        {part}
      </span>
    ),
  )
}
