import { normaliseBackendUrl } from '#core/backend/backend-url.ts'
import type { Protocol } from '#core/backend/protocols.ts'
import { refreshBackend } from '#state/connection.ts'
import { changeCredentials } from '#state/credentials.ts'
import { navigate } from '#state/route.ts'
import { setCredentials } from '#state/set-credentials.ts'
import { saveConnection, settings } from '#state/settings.ts'
import { currentTarget, localDefault } from '#state/target.ts'

export interface ConnectionForm {
  /** Left empty, these two keep what the backend already has. */
  appKey: string
  accountToken: string
  remember: boolean
  protocol: Protocol | undefined
}

export function connect(pasted: string, form?: ConnectionForm): void {
  const url = normaliseBackendUrl(pasted)
  const before = currentTarget()
  if (form) {
    const { appKey, accountToken, remember } = form
    setCredentials(url, {
      ...(appKey.trim() && { appKey }),
      ...(accountToken.trim() && { accountToken }),
    })
    changeCredentials(url, () => ({ remember }))
  }
  saveConnection(url, form && { protocol: form.protocol })
  void refreshBackend(url)
  if ('url' in before && before.url === url) return
  navigate({ backend: url === localDefault ? undefined : url, app: undefined, thread: undefined })
}

/** Its threads stay, and come back if it is connected again. */
export function forgetConnection(url: string): void {
  changeCredentials(url, () => ({
    appKey: undefined,
    accountToken: undefined,
    identities: [],
    remember: false,
  }))
  settings.setState(({ connections }) => ({
    connections: connections.filter((saved) => saved.url !== url),
  }))
}
