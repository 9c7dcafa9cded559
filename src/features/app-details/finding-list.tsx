import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { Finding } from '#core/manifests/findings.ts'

const icons = {
  error: <CircleAlert role="img" aria-label="Error" className="mt-0.5 size-3.5 text-bad" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 size-3.5 text-warn" />,
  note: <Info role="img" aria-label="Note" className="mt-0.5 size-3.5 text-muted" />,
}

export function FindingList({ findings }: { findings: Finding[] }) {
  return (
    <ul aria-label="Findings" className="space-y-1.5">
      {findings.map(({ level, line, column, message }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: findings never reorder, and may repeat
        <li key={index} className="flex gap-2">
          {icons[level]}
          <p className="wrap-anywhere min-w-0">
            {message}
            {line && (
              <span className="block text-muted text-xs tabular-nums">
                Line {line}, column {column}
              </span>
            )}
          </p>
        </li>
      ))}
    </ul>
  )
}
