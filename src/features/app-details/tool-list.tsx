import { Play } from 'lucide-react'
import type { ToolDescriptor } from '#core/backend/backend.ts'
import { plural } from '#core/base/format.ts'
import { Button } from '#ui/button.tsx'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { Disclosure } from '#ui/disclosure.tsx'

const maxShown = 200

interface Props {
  tools: ToolDescriptor[]
  onRun?: ((tool: { name: string }) => void) | undefined
}

export function ToolList({ tools, onRun }: Props) {
  return (
    <ul aria-label="Tools" className="space-y-1.5">
      {tools.slice(0, maxShown).map(({ name, description, schema }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: tools never reorder, and a name may repeat
        <li key={index} className="relative">
          {onRun && (
            <Button
              icon={Play}
              aria-label={`Run ${name}`}
              onClick={() => onRun({ name })}
              className="absolute right-0 h-6! px-2! text-xs [&>svg]:size-3"
            >
              Run
            </Button>
          )}
          <Disclosure
            summary={<code className="wrap-anywhere pr-16 text-ink text-xs">{name}</code>}
          >
            {schema ? (
              <CodeViewer label="Schema" text={schema} />
            ) : (
              <p className="pl-4.5 text-muted">It has no schema.</p>
            )}
          </Disclosure>
          {description && <p className="wrap-anywhere pl-4.5 text-muted">{description}</p>}
        </li>
      ))}
      {tools.length > maxShown && (
        <li className="text-muted">and {plural(tools.length - maxShown, 'other')}</li>
      )}
    </ul>
  )
}
