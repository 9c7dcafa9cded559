import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { Address } from 'viem'
import { PlaygroundError } from '#core/errors.ts'
import { shortHex } from '#core/format.ts'
import { decodeCall } from '#core/transactions/decode/decode-call.ts'
import { parsePastedAbi } from '#core/transactions/decode/parse-pasted-abi.ts'
import type { CallPayload } from '#core/transactions/request.ts'
import type { Playground } from '#state/create-playground.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { ErrorNotice } from '#ui/notice.tsx'

interface Props {
  call: CallPayload
  /** The call's own target, or that of a call inside it. */
  contract: Address
  onClose(): void
}

function saveAbi({ settings }: Playground, { call, contract }: Props, pasted: string) {
  const { abis } = settings.getState()
  const forChain = { ...abis[call.chainId], [contract]: parsePastedAbi(pasted) }
  const intents = decodeCall(call, { facts: {}, abis: forChain })
  if (!intents.some((intent) => intent.kind === 'call' && intent.source === 'abi')) {
    throw new PlaygroundError('bad-input', 'No function in that ABI encodes to these bytes.', {
      hint: "If the contract is a proxy, paste its implementation's ABI.",
    })
  }
  settings.setState({ abis: { ...abis, [call.chainId]: forChain } })
}

export function AbiDialog(props: Props) {
  const playground = usePlayground()
  const [text, setText] = useState('')
  const saving = useMutation({
    mutationFn: async () => saveAbi(playground, props, text),
    onSuccess: props.onClose,
  })
  return (
    <Dialog
      title="Paste an ABI"
      description={`It is kept in this browser, for ${shortHex(props.contract)} on this chain.`}
      onClose={props.onClose}
    >
      <textarea
        aria-label="ABI"
        rows={8}
        spellCheck={false}
        placeholder="function stake(uint256 amount)"
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="code-block block w-full placeholder:text-muted"
      />
      {saving.error && <ErrorNotice error={saving.error} />}
      <Button variant="primary" onClick={() => saving.mutate()}>
        Decode
      </Button>
    </Dialog>
  )
}
