import { useId } from 'react'
import type { Detection } from '#core/backend/detect-protocol.ts'
import { type Protocol, protocolNames, protocols } from '#core/thread/protocols.ts'

interface Props {
  found: Detection | undefined
  value: Protocol | undefined
  onChange(protocol: Protocol | undefined): void
}

export function ProtocolField({ found, value, onChange }: Props) {
  const id = useId()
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
