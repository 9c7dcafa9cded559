import { clsx } from 'clsx'
import { ArrowUpRight } from 'lucide-react'
import { useShown } from '#state/shown.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useThread, useWorkspace } from '#state/workspace.ts'
import { focusComposer } from './focus-composer.ts'
import { Suggestions } from './suggestions.tsx'

/** What a new thread shows until its first message. */
export function Welcome() {
  const { thread } = useWorkspace()
  const { name, descriptor, guide } = useSelectedApp()
  const { isPlain } = useShown()
  const isSending = useThread((state) => state.isSending)
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto w-full max-w-xl px-6 py-8">
        <div role="log" aria-label="Transcript">
          <h3 className="wrap-anywhere font-semibold text-2xl tracking-tight">
            {descriptor?.label ?? name}
          </h3>
          <p className="mt-1.5 text-base text-muted">
            {guide?.summary ||
              descriptor?.description ||
              'Ask for something. Its tool calls show here, and anything to sign shows under Transactions.'}
          </p>
          {!!guide?.starters.length && (
            <ul
              aria-label="Starter prompts"
              className={clsx('mt-6 grid gap-2', guide.starters.length > 6 && 'sm:grid-cols-2')}
            >
              {guide.starters.map((prompt) => (
                <li key={prompt}>
                  <button
                    type="button"
                    disabled={isSending}
                    onClick={() => {
                      focusComposer()
                      void thread.send(prompt, 'picked')
                    }}
                    className="flex size-full items-center justify-between gap-3 rounded-xl border px-3.5 py-2.5 text-left text-base hover:border-accent hover:bg-accent-soft"
                  >
                    <span className="wrap-anywhere">{prompt}</span>
                    <ArrowUpRight className="text-muted" />
                  </button>
                </li>
              ))}
            </ul>
          )}
          {guide && (
            <p className="mt-4 text-muted">
              {guide.plugin
                ? 'Its transactions go to a chain on your machine. Its own HTTP calls are real.'
                : 'This agent follows a script, not a model. Its tools and transactions run on a real chain on your machine, with play money.'}
            </p>
          )}
        </div>
        {/* Outside the log, where other threads' prompts would read as this one's. An audience sees none. */}
        {!guide?.starters.length && !isPlain && <Suggestions />}
      </div>
    </div>
  )
}
