import { normaliseBackendUrl } from '#core/base/backend-url.ts'
import type { Protocol } from '#core/thread/protocols.ts'
import type { AppTarget } from '#core/thread/session.ts'
import type { Playground } from '#state/create-playground.ts'

export interface ConnectionForm {
  /** Left empty, these two keep what the backend already has. */
  appKey: string
  accountToken: string
  remember: boolean
  protocol: Protocol | undefined
}

/** `app` is the one that the form's key is for. */
export function connect(
  { connections, screen, navigate }: Playground,
  pasted: string,
  form?: ConnectionForm,
  app?: AppTarget,
): void {
  const url = normaliseBackendUrl(pasted)
  const connection = connections.at(url)
  const before = screen.getState().target
  if (form) {
    connection.setKey(form.appKey, app)
    if (form.accountToken.trim()) connection.setAccountToken(form.accountToken)
    connection.setRemember(form.remember)
  }
  connection.save(form && { protocol: form.protocol })
  connection.refresh()
  if ('url' in before && before.url === url) return
  const backend = url === connections.localUrl ? undefined : url
  navigate({ backend, ...screen.placeAt(url) })
}
