import type { Backend, Credential, Identity } from '#core/backend/backend.ts'
import { headerSafe } from '#core/backend/header-safe.ts'
import { hasCode } from '#core/base/errors.ts'
import type { AppTarget } from '#core/thread/session.ts'
import type { Tabs } from '../tabs.ts'
import type { Credentials } from './credentials.ts'

/** A thread ends with its guest's token, so none is started on a token with less than this left. */
const shortestThreadMs = 3 * 60_000

const namesOf = ({ id, name }: AppTarget = {}) => [id, name].filter((one) => one !== undefined)
const clean = (typed: string) => headerSafe(typed.trim().replace(/^Bearer /i, ''))

/** One backend's keys, and the one way to sign in to it. `refresh` reads again what they open. */
export function createAccess(
  url: string,
  credentials: Credentials,
  tabs: Tabs,
  refresh: () => void,
) {
  const held = () => credentials.entryAt(url)
  const identities = () => credentials.identitiesAt(url)

  function change(changed: Parameters<Credentials['change']>[1]) {
    credentials.change(url, changed)
    refresh()
  }

  function addIdentity(added: Identity) {
    credentials.changeIdentities(url, (all) => [
      added,
      ...all.filter(({ userId }) => userId !== added.userId),
    ])
  }

  function dropToken(refused: string) {
    credentials.changeIdentities(url, (all) => all.filter(({ token }) => token !== refused))
  }

  /** Signs in as a guest only on first need: a backend allows ten of those an hour. */
  function signIn(backend: Backend, { asGuest = false } = {}): Promise<Identity> {
    if (!backend.abilities.signIn) return backend.signInAsGuest()
    return tabs.withLock(`sign-in:${url}`, async () => {
      credentials.guests.reload()
      const known = identities().find(({ address }) => !asGuest || !address)
      const hasTime = (known?.expiresAt ?? Infinity) > Date.now() + shortestThreadMs
      if (known && (known.address || hasTime)) return known
      const guest = await backend.signInAsGuest()
      addIdentity(guest)
      return guest
    })
  }

  /** Does `work` as the user. A guest that the backend has forgotten is replaced, once. */
  async function asUser<Result>(
    backend: Backend,
    work: (identity: Identity) => Promise<Result>,
    mayRenew = true,
  ): Promise<Result> {
    const identity = await signIn(backend)
    return work(identity).catch((error) => {
      if (!hasCode(error, 'signed-out')) throw error
      dropToken(identity.token)
      // A wallet's sign-in is never quietly exchanged for a guest's.
      if (identity.address || !mayRenew) throw error
      return asUser(backend, work, false)
    })
  }

  return {
    held,
    addIdentity,
    dropToken,
    signIn,
    asUser,
    /** Who new threads belong to. */
    identity: (): Identity | undefined => identities()[0],
    account: (): Identity | undefined => held().identities[0],

    /** Only the backend's refusal ends a token, since this machine's clock may be wrong. */
    credentialOf: (ownerId: string): Credential => ({
      token: () => identities().find(({ userId }) => userId === ownerId)?.token,
      wallet: () => credentials.owners.getState()[ownerId],
      onRefused: dropToken,
    }),

    /** With no App, it is the key to ask for a catalog with. */
    keyFor(app?: AppTarget): string | undefined {
      const { appKey, appKeys = {} } = held()
      const keys = new Map(Object.entries(appKeys))
      if (!app) return appKey ?? [...keys.values()].at(-1)
      return (
        namesOf(app)
          .map((name) => keys.get(name))
          .find(Boolean) ?? appKey
      )
    },

    /** With no App, the key serves each App that has none of its own. */
    setKey(typed: string, app?: AppTarget): void {
      const key = clean(typed)
      if (!key) return
      const own = Object.fromEntries(namesOf(app).map((name) => [name, key]))
      change(app ? { appKeys: { ...held().appKeys, ...own } } : { appKey: key })
    },

    setAccountToken: (typed: string) => change({ accountToken: clean(typed) }),
    setRemember: (remember: boolean) => credentials.change(url, { remember }),
    forgetKeys: () => change({ appKey: undefined, appKeys: undefined, accountToken: undefined }),
    /** Guests stay, since they could never sign in again. */
    signOut: () => change({ identities: [] }),
    forgetIdentities: () => credentials.changeIdentities(url, () => []),
  }
}
