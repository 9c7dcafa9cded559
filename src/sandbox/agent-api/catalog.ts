import type { Context } from 'hono'
import type { App } from '../engine/app.ts'
import { ApiError } from './api-error.ts'
import { type Generation, keyHeader, targetName } from './generations.ts'

export type Catalog = ReturnType<typeof createCatalog>
type Listing = { name: string; label: string; state: 'ready' | 'inactive' | 'loading'; app?: App }

/** The examples hold the ids that come after this many Apps, so that a new App moves no id. */
const appsBeforeExamples = 6

const examples: Listing[] = [
  { name: 'inactive-example', label: 'Always inactive', state: 'inactive' },
  { name: 'loading-example', label: 'Always loading', state: 'loading' },
]

/** A real key, but one that opens none of these Apps. */
const otherKey = 'sandbox-other-key'

/** The Apps, and who may use them. */
export function createCatalog(options: {
  apps: App[]
  appKey: string
  generation: Generation
  listsUnreadyApps: boolean
}) {
  const { apps, appKey, generation, listsUnreadyApps } = options
  const { target } = generation
  const ready = apps.map(
    (app): Listing => ({ name: app.name, label: app.label, state: 'ready', app }),
  )
  const listings = [
    ...ready.slice(0, appsBeforeExamples),
    ...examples,
    ...ready.slice(appsBeforeExamples),
  ].map((listing, index) => ({ ...listing, id: index + 1 }))
  const keyOf = (c: Context) => c.req.header(keyHeader(generation))

  function open(c: Context, isWanted: (listing: (typeof listings)[number]) => boolean) {
    const listing = listings.find(isWanted)
    if (!listing) throw new ApiError(404, `${target}_not_found`, 'The sandbox has no such App.')
    const { app, state } = listing
    if (state === 'loading') throw new ApiError(503, `${target}_loading`, 'The App is starting.', 2)
    if (!app) throw new ApiError(409, `${target}_inactive`, 'The App is switched off.')
    if (!app.needsKey || keyOf(c) === appKey) return app
    if (keyOf(c) === otherKey) {
      throw new ApiError(403, `${target}_key_not_scoped`, `That key does not open ${app.name}.`)
    }
    // An unknown key counts as none.
    throw new ApiError(401, `${target}_key_required`, `${app.name} is private and needs its key.`)
  }

  return {
    /** An example that is not listed still refuses whoever names it. */
    listings: listings.filter(({ app }) => app || listsUnreadyApps),
    visible: (c: Context) => apps.filter((app) => !app.needsKey || keyOf(c) === appKey),
    named: (c: Context, name: string) => open(c, (each) => each.name === name),
    withId: (c: Context, id: number) => open(c, (each) => each.id === id),

    /** The App that a turn asks for, if the caller may use it now. */
    resolve(c: Context, asked: { name: string | undefined; id: number | undefined }) {
      const { id } = asked
      const name = asked.name ?? (id === undefined ? targetName(generation, 'default') : undefined)
      const isNamed = (each: Listing) =>
        name === undefined || targetName(generation, each.name) === name
      return open(c, (each) => isNamed(each) && each.id === (id ?? each.id))
    },
  }
}
