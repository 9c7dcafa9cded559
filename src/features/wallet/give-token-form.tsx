import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { type Address, createClient, http } from 'viem'
import { hasWrongChecksum, parseAddress, wrongChecksum } from '#core/base/address.ts'
import { badInput } from '#core/base/errors.ts'
import type { SandboxInfo } from '#core/base/sandbox-info.ts'
import { giveToken } from '#core/evm/local-tokens.ts'
import { Button } from '#ui/button.tsx'
import { Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'

type Props = { account: Address; chain: SandboxInfo['chain'] }

export function GiveTokenForm({ account, chain }: Props) {
  const [typed, setTyped] = useState('')
  const [amount, setAmount] = useState('1000')
  const gift = useMutation({
    async mutationFn() {
      const text = typed.trim()
      const token = parseAddress(text)
      if (!token) {
        const why = hasWrongChecksum(text) ? wrongChecksum : 'An address is 0x and 40 hex digits'
        throw badInput("That is no token's address.", `${why}.`)
      }
      const transport = http(chain.rpcUrl, { retryCount: 0, timeout: 60_000 })
      const client = createClient({ transport, ccipRead: false })
      return giveToken(client, { token, account }, amount.trim())
    },
  })

  return (
    <Form className="space-y-2 border-t pt-3" onSubmit={() => gift.mutate()}>
      <Field
        label="Token to give this account"
        className="[&>input]:font-mono [&>input]:text-xs"
        placeholder="0x…"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        hint={`Only on ${chain.name}, the local chain. Nothing is signed.`}
      />
      <div className="flex items-end gap-2">
        <Field
          label="Amount"
          inputMode="decimal"
          className="flex-1 tabular-nums"
          value={amount}
          onChange={(event) => setAmount(event.target.value)}
        />
        <Button type="submit" disabled={gift.isPending}>
          Give
        </Button>
      </div>
      {gift.error && <ErrorNotice error={gift.error} />}
      {gift.data && (
        <Notice tone="good" role="alert" title={`That made its balance ${gift.data}.`} />
      )}
    </Form>
  )
}
