import { ownProviderKey, providers } from '#sandbox/model/providers.ts'
import { isKeyVariable } from './smoke-keys.ts'

const keyVariables = [
  ...Object.values(providers).map(({ keyVariable }) => keyVariable),
  ownProviderKey,
  'AOMI_API_KEY',
  'AOMI_ACCOUNT_TOKEN',
]

const isOwnKey = (name: string) => keyVariables.includes(name.toUpperCase()) || isKeyVariable(name)

/** The keys in the environment that are the playground's to use: a model's, and a backend's. */
export function ownKeys(): string[] {
  return Object.entries(process.env).flatMap(([name, value]) =>
    isOwnKey(name) ? value?.trim() || [] : [],
  )
}

/** The environment for cargo and a plugin: none of those keys, or of `given`, under any name. */
export function envWithoutOwnKeys(given: (string | undefined)[]): Record<string, string> {
  // A local server takes any word for a key, and one such as "none" may stand in other values too.
  const keys = [...ownKeys(), ...given.flatMap((key) => key?.trim() ?? [])].filter(
    ({ length }) => length >= 8,
  )
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = '']) =>
      isOwnKey(name) || keys.some((key) => value.includes(key)) ? [] : [[name, value]],
    ),
  )
}
