import { shortAppName } from '#core/backend/apps.ts'
import { type LocalServices, localServicesSchema } from '#core/sandbox-info.ts'

export function readLocalServices(): Promise<LocalServices> {
  return fetch('./playground.json')
    .then(async (response) => localServicesSchema.parse(await response.json()))
    .catch(() => ({}))
}

/** What runs beside this page. */
export const { sandbox, proxy } = await readLocalServices()

/** What the sandbox tells its own page of one of its Apps. */
export function guideTo(backendUrl: string, app: string | undefined) {
  const guides = backendUrl === sandbox?.backendUrl ? Object.entries(sandbox.apps) : []
  return guides.find(([name]) => name === app || shortAppName(name) === app)?.[1]
}

/** A model is remembered for a whole backend, but the sandbox's Apps each have their own. */
export function modelFor(backendUrl: string, app: string | undefined, model: string | undefined) {
  return model && guideTo(backendUrl, app)?.models?.includes(model) !== false ? model : undefined
}
