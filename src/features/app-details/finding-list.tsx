import { plural } from '#core/base/format.ts'
import type { Finding } from '#core/manifests/findings.ts'
import { Disclosure } from '#ui/disclosure.tsx'
import { levelIcons } from '#ui/notice.tsx'

function Rows({ label, findings }: { label: string; findings: Finding[] }) {
  return (
    <ul aria-label={label} className="space-y-1.5">
      {findings.map(({ level, line, column, message }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: findings never reorder, and may repeat
        <li key={index} className="flex gap-2">
          {levelIcons[level]}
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

export function FindingList({ findings }: { findings: Finding[] }) {
  const shown = findings.filter(({ style }) => !style)
  const folded = findings.filter(({ style }) => style)
  return (
    <>
      {shown.length > 0 && <Rows label="Findings" findings={shown} />}
      {folded.length > 0 && (
        <Disclosure summary={`${plural(folded.length, 'note')} on style`}>
          <Rows label="Notes on style" findings={folded} />
        </Disclosure>
      )}
    </>
  )
}
