import * as z from 'zod/mini'
import type { Credential, Identity } from '#core/backend/backend.ts'
import { addressSchema } from '#core/schemas.ts'
import { persistedStore } from './persisted-store.ts'

const entrySchema = z.object({
  appKey: z.optional(z.string()),
  accountToken: z.optional(z.string()),
  /** The user asked for these to outlive the tab. */
  remember: z.optional(z.boolean()),
  /** Latest first. Earlier ones still own their threads. */
  identities: z.array(
    z.object({
      userId: z.string(),
      token: z.string(),
      expiresAt: z.optional(z.number()),
      address: z.optional(addressSchema),
    }),
  ),
  /** Between tabs, the later change wins. */
  changedAt: z.number(),
})
type Entry = z.infer<typeof entrySchema>

const vaultSchema = z.record(z.string(), entrySchema)
type Vault = z.infer<typeof vaultSchema>

/** Keys and tokens, by backend URL. Open tabs share them, and they go when the last one closes. */
export const credentials = persistedStore('credentials', vaultSchema, {}, 'sessionStorage')

const remembered = persistedStore('remembered-credentials', vaultSchema, {})

const tabs = new BroadcastChannel('aomi-playground:credentials')

function isAhead(vault: Vault, of: Vault) {
  return Object.entries(vault).filter(([url, entry]) => entry.changedAt > (of[url]?.changedAt ?? 0))
}

tabs.onmessage = ({ data }) => {
  const theirs = vaultSchema.safeParse(data).data ?? {}
  const news = isAhead(theirs, credentials.getState())
  if (news.length > 0) credentials.setState(Object.fromEntries(news))
  if (isAhead(credentials.getState(), theirs).length > 0) tabs.postMessage(credentials.getState())
}
credentials.setState(Object.fromEntries(isAhead(remembered.getState(), credentials.getState())))
tabs.postMessage(credentials.getState())

export function changeCredentials(url: string, change: (entry: Entry) => Partial<Entry>): void {
  const entry = credentials.getState()[url] ?? { identities: [], changedAt: 0 }
  const changedAt = Math.max(Date.now(), entry.changedAt + 1)
  const next = { ...entry, ...change(entry), changedAt }
  credentials.setState({ [url]: next })
  const { [url]: _, ...others } = remembered.getState()
  remembered.setState(next.remember ? { ...others, [url]: next } : others, true)
  tabs.postMessage(credentials.getState())
}

export function addIdentity(url: string, identity: Identity): void {
  changeCredentials(url, ({ identities }) => ({
    identities: [identity, ...identities.filter(({ userId }) => userId !== identity.userId)],
  }))
}

export function dropToken(url: string, token: string): void {
  changeCredentials(url, ({ identities }) => ({
    identities: identities.filter((identity) => identity.token !== token),
  }))
}

export function identityOf(vault: Vault, url: string, userId: string): Identity | undefined {
  return vault[url]?.identities.find((identity) => identity.userId === userId)
}

/** Only the backend's refusal ends a token, since this machine's clock may be wrong. */
export function credentialFor(url: string, userId: string): Credential {
  return {
    token: () => identityOf(credentials.getState(), url, userId)?.token,
    onRefused: (token) => dropToken(url, token),
  }
}
