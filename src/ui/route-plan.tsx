import type { Route } from '#core/thread/events.ts'

/** The calls that a tool suggests next. */
export function RoutePlan({ routes }: { routes: Route[] }) {
  return (
    <div>
      <p className="eyebrow mb-1">Plan suggested by the App</p>
      <ol aria-label="Plan" className="wrap-anywhere list-decimal space-y-1 pl-5">
        {routes.map(({ tool, after, bindAs, enforced }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a plan never reorders, and may repeat a tool
          <li key={index}>
            <code className="text-xs">{tool}</code>
            <span className="text-muted">
              {after.length > 0 && ` once it has ${after.join(' and ')}`}
              {bindAs && `, giving ${bindAs}`}
              {enforced.length > 0 && `; the host then runs ${enforced.join(', ')}`}
            </span>
          </li>
        ))}
      </ol>
    </div>
  )
}
