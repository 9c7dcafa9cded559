import * as z from 'zod/mini'
import type { Identity } from '#core/backend/backend.ts'
import { addressSchema } from '#core/base/address.ts'
import type { Base } from '../base.ts'

const identitiesSchema = z.array(
  z.object({
    userId: z.string(),
    token: z.string(),
    expiresAt: z.optional(z.number()),
    address: z.optional(addressSchema),
  }),
)

const entrySchema = z.object({
  /** For whichever App has no key of its own. */
  appKey: z.optional(z.string()),
  /** By an App's name, and by its id. */
  appKeys: z.optional(z.record(z.string(), z.string())),
  accountToken: z.optional(z.string()),
  /** The user asked for these to outlive the tab. */
  remember: z.optional(z.boolean()),
  /** Wallets' sign-ins, latest first. Earlier ones still own their threads. */
  identities: identitiesSchema,
  /** Between tabs, the later change wins. */
  changedAt: z.number(),
})
type Entry = z.infer<typeof entrySchema>

const vaultSchema = z.record(z.string(), entrySchema)
type Vault = z.infer<typeof vaultSchema>

/** This machine's clock may be wrong, so a guest is kept well past the end that it was given. */
const graceMs = 24 * 60 * 60_000

function isAhead(vault: Vault, of: Vault) {
  return Object.entries(vault).filter(([url, entry]) => entry.changedAt > (of[url]?.changedAt ?? 0))
}

/** Keys and tokens, by backend URL. */
export function createCredentials({ storage: { persisted }, tabs }: Base) {
  /** Open tabs share these, and they go when the last one closes. */
  const vault = persisted('credentials', vaultSchema, {}, 'sessionStorage')
  const remembered = persisted('remembered-credentials', vaultSchema, {})
  /** A guest cannot sign in again, so its token outlives the tabs. */
  const guests = persisted('guests', z.record(z.string(), identitiesSchema), {})
  /** By user id. A thread outlives its wallet's token, and has to say who can sign in again. */
  const owners = persisted('wallet-owners', z.record(z.string(), addressSchema), {})

  const tell = tabs.join<unknown>('credentials', (message) => {
    const theirs = vaultSchema.safeParse(message).data ?? {}
    const news = isAhead(theirs, vault.getState())
    if (news.length > 0) vault.setState(Object.fromEntries(news))
    if (isAhead(vault.getState(), theirs).length > 0) tell(vault.getState())
  })

  const blank: Entry = { identities: [], changedAt: 0 }
  const entryAt = (url: string) => vault.getState()[url] ?? blank

  function change(url: string, changed: Partial<Entry>): void {
    const entry = entryAt(url)
    const next = { ...entry, ...changed, changedAt: Math.max(Date.now(), entry.changedAt + 1) }
    vault.setState({ [url]: next })
    const { [url]: _, ...others } = remembered.getState()
    remembered.setState(next.remember ? { ...others, [url]: next } : others, true)
    tell(vault.getState())
  }

  /** Wallets first, then guests. */
  function identitiesAt(url: string): Identity[] {
    return [...entryAt(url).identities, ...(guests.getState()[url] ?? [])]
  }

  function changeIdentities(url: string, edit: (held: Identity[]) => Identity[]): void {
    guests.reload()
    const all = edit(identitiesAt(url))
    const isKept = ({ address, expiresAt = Infinity }: Identity) =>
      !address && expiresAt + graceMs > Date.now()
    guests.setState({ [url]: all.filter(isKept) })
    for (const { userId, address } of all) if (address) owners.setState({ [userId]: address })
    change(url, { identities: all.filter(({ address }) => address) })
  }

  vault.setState(Object.fromEntries(isAhead(remembered.getState(), vault.getState())))
  tell(vault.getState())

  return { vault, guests, owners, entryAt, change, identitiesAt, changeIdentities }
}

export type Credentials = ReturnType<typeof createCredentials>
