import { type AppDescriptor, withUnlisted } from '#core/backend/apps.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import type { OpenBackend } from './open-backend.ts'

/** An App can answer although the catalog is closed to guests, or leaves it out. */
export async function knownApps({
  backend,
  signIn,
  sandbox,
}: OpenBackend): Promise<AppDescriptor[]> {
  const listed = await backend.listApps((await signIn()).token).catch(() => [])
  return withUnlisted(listed, Object.keys(sandbox?.apps ?? {}))
}

/** The App that a command means when `--app` names none. */
export function defaultApp({ own, backend }: OpenBackend): string {
  if (own.length < 2) return own[0] ?? backend.abilities.defaultApp
  throw new PlaygroundError('bad-input', 'Several plugins are loaded.', {
    hint: `Give --app one of these: ${own.join(', ')}.`,
  })
}
