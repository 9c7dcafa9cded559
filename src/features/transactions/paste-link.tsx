import { useState } from 'react'
import type { Intent } from '#core/evm/decode/intent.ts'
import { contractOf, subjectOf } from '#core/evm/descriptors/subject.ts'
import type { Payload } from '#core/thread/request.ts'
import { useShown } from '#state/shown.ts'
import { AbiDialog } from './abi-dialog.tsx'

/** Offers to read, with the user's own ABI or descriptor, the first thing in a step that no decoder does. */
export function PasteLink({ payload, intents }: { payload: Payload; intents: Intent[] }) {
  const [isPasting, setPasting] = useState(false)
  const { isPlain } = useShown()
  const [subject] = intents
    .toSorted((a, b) => Number(!!a.described) - Number(!!b.described))
    .flatMap((intent) => subjectOf(intent, payload) ?? [])
  const contract = subject && contractOf(subject)
  if (isPlain || !subject || !contract) return null
  return (
    <>
      <button type="button" className="link block" onClick={() => setPasting(true)}>
        {subject.kind === 'call' ? 'Paste an ABI or a descriptor' : 'Paste a descriptor'}
      </button>
      {isPasting && (
        <AbiDialog subject={subject} contract={contract} onClose={() => setPasting(false)} />
      )}
    </>
  )
}
