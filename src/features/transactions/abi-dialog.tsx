import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { Address } from 'viem'
import { PlaygroundError } from '#core/base/errors.ts'
import { shortHex } from '#core/base/format.ts'
import { decodeCall } from '#core/evm/decode/decode-call.ts'
import { parsePastedAbi } from '#core/evm/decode/parse-pasted-abi.ts'
import { readPastedDescriptor } from '#core/evm/descriptors/parse-descriptor.ts'
import { type Subject, subjectKey } from '#core/evm/descriptors/subject.ts'
import type { CallPayload } from '#core/thread/request.ts'
import type { Playground } from '#state/create-playground.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { ErrorNotice } from '#ui/notice.tsx'

interface Props {
  /** A step's own call or message, or a call inside it. */
  subject: Subject
  contract: Address
  onClose(): void
}

function saveAbi({ settings }: Playground, call: CallPayload, pasted: string) {
  const { abis } = settings.getState()
  const forChain = { ...abis[call.chainId], [call.to]: parsePastedAbi(pasted) }
  const intents = decodeCall(call, { facts: {}, abis: forChain })
  if (!intents.some((intent) => intent.kind === 'call' && intent.source === 'abi')) {
    throw new PlaygroundError('bad-input', 'No function in that ABI encodes to these bytes.', {
      hint: "If the contract is a proxy, paste its implementation's ABI.",
    })
  }
  settings.setState({ abis: { ...abis, [call.chainId]: forChain } })
}

/** Returns the event that puts its words on the card. */
async function saveDescriptor(
  { settings }: Playground,
  { subject, contract }: Props,
  text: string,
) {
  const { describeByPasted } = await import('#core/evm/descriptors/describe.ts')
  const description = await describeByPasted(subject, text)
  const { descriptors } = settings.getState()
  const forChain = { ...descriptors?.[subject.chainId], [contract]: text }
  settings.setState({ descriptors: { ...descriptors, [subject.chainId]: forChain } })
  return { type: 'description', key: subjectKey(subject), description } as const
}

export function AbiDialog(props: Props) {
  const { subject } = props
  const isCall = subject.kind === 'call'
  const playground = usePlayground()
  const { conversation } = useWorkspace()
  const [text, setText] = useState('')
  const saving = useMutation({
    async mutationFn() {
      const descriptor = readPastedDescriptor(text)
      if (descriptor) {
        const event = await saveDescriptor(playground, props, descriptor)
        conversation?.append({ events: [event] })
      } else if (isCall) saveAbi(playground, subject, text)
      else {
        throw new PlaygroundError('bad-input', 'That is not an ERC-7730 descriptor.', {
          hint: 'A descriptor is JSON with display.formats in it.',
        })
      }
    },
    onSuccess: props.onClose,
  })
  return (
    <Dialog
      title={isCall ? 'Paste an ABI or an ERC-7730 descriptor' : 'Paste an ERC-7730 descriptor'}
      description={`It is kept in this browser, for ${shortHex(props.contract)} on this chain.`}
      onClose={props.onClose}
    >
      <textarea
        aria-label={isCall ? 'ABI or descriptor' : 'Descriptor'}
        rows={8}
        spellCheck={false}
        placeholder={isCall ? 'function stake(uint256 amount)' : '{ "display": { "formats": … } }'}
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
