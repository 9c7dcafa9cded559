import { useState } from 'react'
import { hasWrongChecksum, parseAddress, wrongChecksum } from '#core/base/address.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Field } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { useAllChains } from './use-all-chains.ts'

export function WatchForm({ isFork, onWatch }: { isFork: boolean; onWatch(): void }) {
  const { wallet } = usePlayground()
  const listed = useAllChains()
  const [typed, setTyped] = useState('')
  const [chainId, setChainId] = useState(listed[0]?.id ?? 1)
  const [problem, setProblem] = useState<string>()

  function watch() {
    const text = typed.trim()
    if (hasWrongChecksum(text)) return setProblem(`${wrongChecksum}.`)
    const address = parseAddress(text)
    if (!address) return setProblem('An address is 0x and 40 hex digits.')
    wallet.watched.setState({ address, chainId })
    onWatch()
  }

  return (
    <Form className="space-y-2 border-t pt-4" onSubmit={watch}>
      <Field
        label="Watch an address"
        placeholder="0x…"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        aria-invalid={problem !== undefined}
        hint={
          problem ? (
            <span role="alert" className="text-bad">
              {problem}
            </span>
          ) : (
            `Try an App as someone whose key you do not have. ${isFork ? 'On the fork you can send as them.' : 'You can simulate, but not commit.'}`
          )
        }
      />
      <div className="flex gap-2">
        <select
          aria-label="Chain to watch"
          className="control"
          value={chainId}
          onChange={(event) => setChainId(Number(event.target.value))}
        >
          {listed.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <Button type="submit">Watch</Button>
      </div>
    </Form>
  )
}
