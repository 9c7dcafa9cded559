/** A line may break after an ellipsis, which would cut a shortened address in two. */
export function Sentence({ text }: { text: string }) {
  return text.split(/(0x[0-9a-f]{4}…[0-9a-f]{4})/i).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: an address may come twice
      <span key={index} className="whitespace-nowrap">
        {part}
      </span>
    ),
  )
}
