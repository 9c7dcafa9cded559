import * as z from 'zod/mini'
import { PlaygroundError } from '../../errors.ts'
import { fieldsOf } from '../../fields-of.ts'
import type { AppTarget } from '../apps.ts'
import type { Secrets } from '../backend.ts'
import type { Http } from '../http.ts'

function pathOf({ id }: AppTarget): string {
  if (id) return `/v1/account/apps/${encodeURIComponent(id)}/secrets`
  throw new PlaygroundError('unsupported', 'This App has no id, and secrets are stored by id.', {
    hint: 'Pick it from the list, or type its id.',
  })
}

/** Aomi does not publish the shape of this answer, so any list of named slots with a flag will do. */
function filledSlots(answer: unknown): string[] {
  const lists = Array.isArray(answer)
    ? [answer]
    : Object.values(fieldsOf(answer)).filter(Array.isArray)
  return lists.flat().flatMap((slot) => {
    const { name, configured, is_set, filled, status } = fieldsOf(slot)
    const isFilled =
      [configured, is_set, filled].includes(true) || /^(set|configured|filled)$/.test(`${status}`)
    return typeof name === 'string' && isFilled ? name : []
  })
}

export function createSecrets(
  httpAs: (token: string | undefined, app: AppTarget) => Http,
): Secrets {
  return {
    needsWalletSignIn: true,
    filled: async (app, token) =>
      filledSlots(await httpAs(token, app).json({ path: pathOf(app) }, z.unknown())),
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
