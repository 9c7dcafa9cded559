import { hasCode, PlaygroundError, toPlaygroundError, wantsKey } from '../../base/errors.ts'
import { type AppDescriptor, bareAgentHint, isAutoApp, resolveApp } from '../apps.ts'
import type { Backend, Identity } from '../backend.ts'
import { keyRefusedError } from '../http-error.ts'
import { type Diagnosis, failed, inapplicable, passed, unchecked } from './report.ts'

/** The App in question, as the backend shows it with the key and without. */
export interface AppUnderCheck {
  app: string
  identity: Identity
  backend: Backend
  apps: AppDescriptor[]
  /** Present when a key is set. What differs without it is what the key opens. */
  keyless: { backend: Backend; apps: AppDescriptor[] } | undefined
}

const needsMessage = 'Only a message can show it.'

export function lookUp({ app, apps, keyless }: AppUnderCheck) {
  const withKey = resolveApp(app, apps)
  const without = keyless && resolveApp(app, keyless.apps)
  // On the session API, a key's Apps replace the public ones in the list.
  const { target, matches } = withKey.matches.length > 0 ? withKey : (without ?? withKey)
  return {
    target,
    count: matches.length,
    descriptor: matches.length === 1 ? matches[0] : undefined,
    isOpenedByKey: withKey.matches.length > 0 && without?.matches.length === 0,
  }
}

export function checkApp(subject: AppUnderCheck): Diagnosis {
  const { app, backend, keyless } = subject
  const { descriptor, target, count, isOpenedByKey } = lookUp(subject)
  if (backend.abilities.auto && isAutoApp(target)) return inapplicable('Auto names no App.')
  const bare = backend.protocol === 'g3' && bareAgentHint(target)
  if (bare) {
    const error = new PlaygroundError('app-unknown', `${app} is not a full name.`, { hint: bare })
    return failed(error, 'A test message shows whether the backend takes it all the same.')
  }
  if (!backend.abilities.listsApps && !isOpenedByKey) {
    return unchecked(`There is no list to find ${app} in. ${needsMessage}`)
  }
  if (count > 1) return unchecked(`${count} Apps are named ${app}. Pick one from the list.`)
  if (!descriptor) {
    const hint =
      'Check its name or id. An App is absent from production until its server_tags include "prod".'
    const hidden = keyless ? 'that your key does not open' : 'whose key is not set'
    return failed(
      new PlaygroundError('app-unknown', `${app} is not in this backend's list.`, { hint }),
      `The list can also leave out a private App ${hidden}, or one on another platform. A test message settles it.`,
    )
  }
  const { name, status } = descriptor
  if (status === 'inactive') {
    const hint = 'Activate a release of it, or pick another App.'
    return failed(new PlaygroundError('app-inactive', `${name} is not active.`, { hint }))
  }
  if (status === 'loading') {
    const hint =
      "Check again in a moment. If it never loads, see that its SDK version is exactly the platform's."
    return failed(new PlaygroundError('app-loading', `${name} is still loading.`, { hint }))
  }
  return passed(`The backend lists ${name}.`)
}

export async function checkKey(subject: AppUnderCheck): Promise<Diagnosis> {
  const { app, backend, identity, keyless } = subject
  const { descriptor, target, isOpenedByKey } = lookUp(subject)
  if (isOpenedByKey) return passed(`The key opens ${app}.`)
  if (backend.abilities.auto && isAutoApp(target)) return inapplicable('Auto needs none.')
  if (!descriptor || !backend.abilities.listsApps) {
    return unchecked(
      `${keyless ? `The key may not be for ${app}.` : 'None is set.'} ${needsMessage}`,
    )
  }
  if (!descriptor.isPrivate) return inapplicable(`${app} is public.`)
  if (!keyless) {
    const hint = 'Add its App key under Connection.'
    return failed(
      new PlaygroundError('key-required', `${app} is private, and no key is set.`, { hint }),
    )
  }

  const refusalBy = async (caller: Backend) =>
    caller.listTools?.(target, identity.token).then(() => undefined, toPlaygroundError)
  const refusal = await refusalBy(backend)
  if (refusal && wantsKey(refusal)) return keyRefusal(refusal, true)
  if (hasCode(refusal, 'unsupported')) {
    return unchecked(`The key shows no tools of ${app}, so it may be wrong. ${needsMessage}`)
  }
  // Being let in says something of the key only if the same read is refused without it.
  return !refusal && hasCode(await refusalBy(keyless.backend), 'key-required', 'unsupported')
    ? passed(`The key opens ${app}.`)
    : unchecked(`A key is set, but no read puts it to the test. ${needsMessage}`)
}

/** Only an App that may be private is tried, since a wrong key does a public one no harm. */
export async function keyRefusalOf(subject: AppUnderCheck): Promise<PlaygroundError | undefined> {
  const { descriptor, target, isOpenedByKey } = lookUp(subject)
  const isPublic = isAutoApp(target) || (descriptor && !descriptor.isPrivate)
  if (!subject.keyless || isOpenedByKey || isPublic) return undefined
  const error = await subject.backend.tryKey?.(target).then(() => undefined, toPlaygroundError)
  return hasCode(error, 'key-refused') ? error : undefined
}

export function keyRefusal(error: PlaygroundError, hasKey: boolean): Diagnosis {
  return failed(hasKey && error.code === 'key-required' ? keyRefusedError(error) : error)
}

export async function checkSecrets(subject: AppUnderCheck): Promise<Diagnosis> {
  const { app, backend, identity } = subject
  const { descriptor, target } = lookUp(subject)
  const { secrets } = backend
  if (!secrets) return unchecked('The playground cannot read them on this protocol.')
  if (!descriptor) return unchecked(`The backend does not say which ${app} needs.`)
  const required = descriptor.secrets.filter((slot) => slot.required).map(({ name }) => name)
  if (required.length === 0) return inapplicable('None is listed as required.')

  const needs = `${app} needs ${required.join(', ')}.`
  if (secrets.needsWalletSignIn && !identity.address) {
    return unchecked(`${needs} Sign in with a wallet to see what is filled.`)
  }
  const filled = await secrets.filled(target, identity.token).catch(toPlaygroundError)
  if (!Array.isArray(filled)) return unchecked(`${needs} ${filled.message} ${filled.hint}`)
  const missing = required.filter((name) => !filled.includes(name))
  if (missing.length === 0) return passed('Every required secret is filled.')
  return failed(
    new PlaygroundError('refused', `${app} is missing a secret: ${missing.join(', ')}.`, {
      hint: 'Fill it in on the App tab. An App does not load without its required secrets.',
    }),
    secrets.needsWalletSignIn
      ? undefined
      : "Only your own secrets can be seen from here, not those that the App's builder supplies.",
  )
}
