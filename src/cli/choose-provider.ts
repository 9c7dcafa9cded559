import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { models as scriptedModels } from '#sandbox/engine/engine.ts'
import { defaultModels, listModels, nameModels } from '#sandbox/model/list-models.ts'
import {
  defaultModelTimeoutSeconds,
  type Endpoint,
  ownProviderKey,
  type Provider,
  type ProviderName,
  providers,
} from '#sandbox/model/providers.ts'
import { isPrivateChannel } from './is-private-channel.ts'

export interface ProviderFlags {
  provider?: ProviderName | undefined
  providerUrl?: string | undefined
  model?: string | string[] | undefined
  modelTimeout?: number | undefined
  /** Tapes answer for the model, so no key is read and no provider asked. */
  replay?: boolean
}

type Env = Record<string, string | undefined>

const names = Object.keys(providers) as ProviderName[]

function keyFor(url: string, variable: string, env: Env): string | undefined {
  const key = env[variable]?.trim()
  if (!key) return undefined
  if (/[^!-~]/.test(key)) {
    throw new PlaygroundError('bad-input', `${variable} holds a character that no key has.`, {
      hint: 'Paste the key again, with nothing around it.',
    })
  }
  if (URL.canParse(url) && isPrivateChannel(url)) return key
  throw new PlaygroundError('bad-input', 'A key is not sent over plain http to another host.', {
    hint: `Give the provider an https URL, or unset ${variable}.`,
  })
}

/** What the flags name, or else the first provider whose key is set. */
function chooseEndpoint({ provider, providerUrl }: ProviderFlags, env: Env): Endpoint {
  if (providerUrl) {
    const key = keyFor(providerUrl, ownProviderKey, env)
    const title = new URL(providerUrl).host
    return { kind: 'compatible', title, url: providerUrl, key, keyVariable: ownProviderKey }
  }
  const withKey = names.find((name) => env[providers[name].keyVariable]?.trim())
  const kind = provider ?? withKey ?? 'anthropic'
  const { title, keyVariable, urlVariable, ...defaults } = providers[kind]
  const given = env[urlVariable]?.replace(/\/+$/, '')
  // Anthropic's own clients take a base URL without the version, and the AI SDK one with it.
  const url =
    given && kind === 'anthropic' ? given.replace(/(\/v1)?$/, '/v1') : given || defaults.url
  return { kind, title, url, key: keyFor(url, keyVariable, env), keyVariable }
}

async function chooseModels(
  flags: ProviderFlags,
  endpoint: Endpoint,
): Promise<Pick<Provider, 'models' | 'unusable'>> {
  const models = [flags.model ?? []].flat().filter((name) => !scriptedModels.includes(name))
  if (!endpoint.key && endpoint.kind !== 'compatible') {
    const remedy = flags.provider
      ? `Set ${endpoint.keyVariable}`
      : `Set ${names.map((name) => providers[name].keyVariable).join(' or ')}, or give --provider-url`
    return {
      models,
      unusable: `Chat needs a model key. ${remedy}, then restart. Without one you can run tools, and replay a tape in Journeys or with test --replay.`,
    }
  }
  if (models.length > 0) return { models, unusable: undefined }
  try {
    const listed = await listModels(endpoint)
    const chosen = defaultModels(endpoint, listed)
    if (chosen.length > 0) return { models: chosen, unusable: undefined }
    const unusable = `${endpoint.title} has no model that is known to suit. ${nameModels(listed)} Restart with --model.`
    return { models, unusable }
  } catch (error) {
    return { models, unusable: `${messageOf(error)} Mend that or give --model, then restart.` }
  }
}

export async function chooseProvider(flags: ProviderFlags, env: Env): Promise<Provider> {
  const timeoutSeconds = flags.modelTimeout ?? defaultModelTimeoutSeconds
  if (flags.replay) {
    const unusable = 'A replay asks no model.'
    return { ...chooseEndpoint({}, {}), timeoutSeconds, models: [], unusable }
  }
  const endpoint = chooseEndpoint(flags, env)
  return { ...endpoint, timeoutSeconds, ...(await chooseModels(flags, endpoint)) }
}
