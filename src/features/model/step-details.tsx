import { clsx } from 'clsx'
import type { ReactNode } from 'react'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Notice } from '#ui/notice.tsx'

/** Past this, a text goes to the viewer that lays out only what is in sight. */
const longestPassage = 20_000

const senders = { user: 'From the user', host: 'From the host', tool: 'Result of' }

function Passage({ label, text, className }: { label: string; text: string; className?: string }) {
  if (text.length > longestPassage) return <CodeViewer label={label} text={text} />
  return (
    <figure aria-label={label} className="rounded-lg border bg-surface text-xs">
      <figcaption className="wrap-anywhere px-3 pt-2 font-medium text-muted">{label}</figcaption>
      <p
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        className={clsx(
          'wrap-anywhere max-h-64 overflow-y-auto whitespace-pre-wrap px-3 pt-1 pb-2 leading-relaxed',
          className,
        )}
      >
        {text}
      </p>
    </figure>
  )
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="space-y-1.5">
      <h4 className="eyebrow wrap-anywhere">{title}</h4>
      {children}
    </section>
  )
}

export function StepDetails({ step, before }: { step: ModelStep; before: ModelStep | undefined }) {
  const { model, system = '', tools = [], added, reasoning, text, calls, problem } = step
  const change = (part: 'system' | 'tools') =>
    before && before[part] !== step[part] ? ' · changed' : ''
  return (
    <div className="space-y-3 px-2 pt-2 pb-3">
      {problem && <Notice tone={step.state === 'failed' ? 'bad' : 'warn'}>{problem}</Notice>}
      <Part title="Sent">
        <Disclosure summary={`System prompt${change('system')}`}>
          <Passage label={`As ${model} got it`} text={system} />
        </Disclosure>
        <Disclosure summary={`Tools offered (${tools.length})${change('tools')}`}>
          <div className="pl-4">
            {tools.map(({ name, description, parameters }) => (
              <Disclosure key={name} summary={<code className="truncate text-xs">{name}</code>}>
                <Passage label="Description" text={description} />
                <CodeViewer label="Parameters" text={parameters} />
              </Disclosure>
            ))}
          </div>
        </Disclosure>
        {added.map(({ from, name = '', text }, index) => (
          <Passage
            // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
            key={index}
            label={`${senders[from]} ${name}`.trim()}
            text={text}
            className={clsx(from === 'tool' && 'font-mono')}
          />
        ))}
      </Part>
      {(reasoning || text || calls.length > 0) && (
        <Part title="Received">
          {reasoning && <Passage label="Thinking" text={reasoning} className="text-muted italic" />}
          {text && <Passage label="Reply" text={text} />}
          {calls.map(({ name, args }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a tool may be called twice
            <Passage key={index} label={`Call of ${name}`} text={args} className="font-mono" />
          ))}
        </Part>
      )}
    </div>
  )
}
