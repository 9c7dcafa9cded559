import * as z from 'zod/mini'
import { PlaygroundError } from '../../base/errors.ts'
import { maybe } from '../../base/schemas.ts'
import type { AppTarget } from '../../thread/session.ts'
import type { Secrets } from '../backend.ts'
import type { Http } from '../http.ts'

function pathOf({ id }: AppTarget): string {
  if (id) return `/v1/account/apps/${encodeURIComponent(id)}/secrets`
  throw new PlaygroundError('unsupported', 'This App has no id, and secrets are stored by id.', {
    hint: 'Pick it from the list, or type its id.',
  })
}

const flag = maybe(z.boolean())
const statusSchema = z.object({
  slots: z.array(z.object({ name: z.string(), configured: flag, app_provided: flag })),
})

export function createSecrets(
  httpAs: (token: string | undefined, app: AppTarget) => Http,
): Secrets {
  return {
    needsWalletSignIn: true,
    async filled(app, token) {
      const { slots } = await httpAs(token, app).json({ path: pathOf(app) }, statusSchema)
      return slots.filter((slot) => slot.configured || slot.app_provided).map(({ name }) => name)
    },
    async fill(app, values, token) {
      const secrets = Object.values(values)
      await httpAs(token, app).text({
        method: 'POST',
        path: pathOf(app),
        body: { secrets: values },
        secrets,
      })
    },
  }
}
