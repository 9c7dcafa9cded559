import { type ReactNode, Suspense } from 'react'
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { Loading } from './empty.tsx'
import { ErrorNotice, Notice } from './notice.tsx'

/** The browser remembers a failed import, so only a reload fetches it again. */
const failedImports = new Set<unknown>()
window.addEventListener('vite:preloadError', ({ payload }) => failedImports.add(payload))

function Failure({ error, resetErrorBoundary }: FallbackProps) {
  if (!failedImports.has(error)) return <ErrorNotice error={error} onRetry={resetErrorBoundary} />
  return (
    <Notice
      tone="bad"
      role="alert"
      title="This part of the page could not be loaded."
      actions={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      The playground was stopped or updated. Once it is running, reload the page.
    </Notice>
  )
}

/** Keeps one panel's failure or loading from taking the page with it. */
export function Boundary({ children, resetOn }: { children: ReactNode; resetOn?: unknown }) {
  return (
    <ErrorBoundary
      resetKeys={[resetOn]}
      fallbackRender={(failure) => (
        <div className="p-3">
          <Failure {...failure} />
        </div>
      )}
    >
      <Suspense fallback={<Loading>Loading</Loading>}>{children}</Suspense>
    </ErrorBoundary>
  )
}

/** The same for a dialog, which has no place in the page to show its failure. */
export function DialogBoundary({ children, onClose }: { children: ReactNode; onClose(): void }) {
  return (
    <ErrorBoundary
      fallbackRender={(failure) => (
        <Dialog title="It did not open" description="Close this to go back." onClose={onClose}>
          <Failure {...failure} />
        </Dialog>
      )}
    >
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  )
}
