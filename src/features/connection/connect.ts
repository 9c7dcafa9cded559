import { normaliseBackendUrl } from '#core/backend/backend-url.ts'
import { PlaygroundError } from '#core/errors.ts'
import { currentTarget } from '#state/connection.ts'
import { changeCredentials } from '#state/credentials.ts'
import { queryClient } from '#state/query-client.ts'
import { navigate } from '#state/route.ts'
import { sandbox } from '#state/sandbox.ts'
import { saveConnection } from '#state/settings.ts'

export function setAppKey(url: string, typed: string | undefined): void {
  const appKey = typed?.trim()
  if (appKey && !/^[!-~]+$/.test(appKey)) {
    throw new PlaygroundError('bad-input', 'The App key holds a space or an unusual character.', {
      hint: 'Copy it again, without anything around it.',
    })
  }
  changeCredentials(url, () => ({ appKey: appKey || undefined }))
  void queryClient.invalidateQueries({ queryKey: ['backend', url] })
}

/** An empty key leaves the backend's present one in place. */
export function connect(pasted: string, appKey = ''): void {
  const url = normaliseBackendUrl(pasted)
  if (appKey.trim()) setAppKey(url, appKey)
  const before = currentTarget()
  saveConnection(url)
  if ('url' in before && before.url === url) return
  navigate({
    backend: url === sandbox?.backendUrl ? undefined : url,
    app: undefined,
    thread: undefined,
  })
}
