import { type ReactNode, Suspense } from 'react'
import { ErrorBoundary } from 'react-error-boundary'
import { Button } from './button.tsx'
import { Loading } from './empty.tsx'
import { ErrorNotice } from './notice.tsx'

/** Keeps one panel's failure or loading from taking the page with it. */
export function Boundary({ children, resetOn }: { children: ReactNode; resetOn?: unknown }) {
  return (
    <ErrorBoundary
      resetKeys={[resetOn]}
      fallbackRender={({ error, resetErrorBoundary }) => (
        <div className="p-3">
          <ErrorNotice
            error={error}
            actions={<Button onClick={resetErrorBoundary}>Try again</Button>}
          />
        </div>
      )}
    >
      <Suspense fallback={<Loading>Loading</Loading>}>{children}</Suspense>
    </ErrorBoundary>
  )
}
