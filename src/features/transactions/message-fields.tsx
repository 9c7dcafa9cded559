import { memo } from 'react'
import { hashMessage } from 'viem'
import { personalText } from '#core/base/message-text.ts'
import {
  type Leaf,
  leavesOf,
  parseTypedData,
  typedDataHashes,
} from '#core/evm/messages/typed-data.ts'
import type { MessagePayload } from '#core/thread/request.ts'
import { Address } from '#ui/address.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Fact, Facts } from '#ui/facts.tsx'

/** A field that is named and sized like a Unix time gets its date beside it. */
function asTime({ path, type, text }: Leaf): string {
  const isTime =
    /deadline|expir|valid(to|until|before|after)|(start|end)time/i.test(path) &&
    type.startsWith('uint') &&
    /^\d{10}$/.test(text)
  return isTime
    ? ` (${new Date(Number(text) * 1000).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' })})`
    : ''
}

function Fields({ title, leaves }: { title: string; leaves: Leaf[] }) {
  return (
    <div className="space-y-1.5 border-t pt-2">
      <h4 className="font-medium text-xs">{title}</h4>
      <Facts>
        {leaves.map(({ path, type, text }) => (
          <Fact key={path} name={path}>
            {type === 'address' ? (
              <Address value={text} />
            ) : (
              <span className="whitespace-pre-wrap tabular-nums">
                {text}
                {asTime({ path, type, text })}
              </span>
            )}
          </Fact>
        ))}
      </Facts>
    </div>
  )
}

function Hashes({ hashes }: { hashes: Record<string, string> }) {
  return (
    <Disclosure summary="Hashes, as a hardware wallet shows them">
      <Facts>
        {Object.entries(hashes).map(([name, hash]) => (
          <Fact key={name} name={name}>
            <code className="text-xs">{hash}</code>
          </Fact>
        ))}
      </Facts>
    </Disclosure>
  )
}

interface Props {
  payload: MessagePayload
  /** Its fields are in words already, so their raw form can wait behind a click. */
  isRead: boolean
}

/** Everything that a signature covers. */
export const MessageFields = memo(function MessageFields({ payload, isRead }: Props) {
  if (payload.kind === 'personal') {
    return (
      <>
        <pre className="code-block">{personalText(payload.bytes) ?? payload.bytes}</pre>
        <Hashes hashes={{ Digest: hashMessage({ raw: payload.bytes }) }} />
      </>
    )
  }
  const data = parseTypedData(payload.json)
  const { domain, message, digest } = typedDataHashes(data)
  const fields = (
    <>
      <Fields title={data.primaryType} leaves={leavesOf(data)} />
      <Fields title="Domain" leaves={leavesOf(data, 'EIP712Domain', data.domain)} />
    </>
  )
  return (
    <>
      {isRead ? <Disclosure summary="Signed fields">{fields}</Disclosure> : fields}
      <Hashes hashes={{ 'Domain hash': domain, 'Message hash': message, Digest: digest }} />
    </>
  )
})
