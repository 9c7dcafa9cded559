import { useQuery } from '@tanstack/react-query'
import { useId } from 'react'
import { type Protocol, protocolNames, protocols } from '#core/backend/protocols.ts'
import { protocolQuery } from '#state/connection.ts'

interface Props {
  url: string
  value: Protocol | undefined
  onChange(protocol: Protocol | undefined): void
}

export function ProtocolField({ url, value, onChange }: Props) {
  const id = useId()
  const { data: found } = useQuery({ ...protocolQuery(url), enabled: false })
  return (
    <div className="space-y-1">
      <label htmlFor={id} className="eyebrow block">
        Protocol
      </label>
      <select
        id={id}
        className="control"
        value={value ?? ''}
        onChange={(event) => onChange(protocols.find((one) => one === event.target.value))}
      >
        <option value="">Detect it</option>
        {protocols.map((protocol) => (
          <option key={protocol} value={protocol}>
            {protocolNames[protocol]}
          </option>
        ))}
      </select>
      {found && (
        <p className="text-muted text-xs">
          In use: {protocolNames[found.protocol]}. {found.evidence}
        </p>
      )}
    </div>
  )
}
