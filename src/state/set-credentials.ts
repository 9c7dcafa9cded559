import { headerSafe } from '#core/backend/header-safe.ts'
import { refreshBackend } from './connection.ts'
import { changeCredentials } from './credentials.ts'

type Typed = { [Name in 'appKey' | 'accountToken']?: string | undefined }

/** Sets the credentials that are named. An empty one is forgotten. */
export function setCredentials(url: string, typed: Typed): void {
  const entries = Object.entries(typed).map(([name, value]) => [
    name,
    headerSafe(value?.trim().replace(/^Bearer /i, '')),
  ])
  changeCredentials(url, () => Object.fromEntries(entries))
  void refreshBackend(url)
}
