import * as z from 'zod/mini'
import { PlaygroundError } from '#core/errors.ts'
import { models as scriptedModels } from '#sandbox/engine/engine.ts'
import {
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
}

type Env = Record<string, string | undefined>

const names = Object.keys(providers) as ProviderName[]
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })) })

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

async function listModels(url: string, key: string | undefined): Promise<string[]> {
  const headers = key ? { Authorization: `Bearer ${key}` } : {}
  return fetch(`${url}/models`, { headers, redirect: 'error', signal: AbortSignal.timeout(5000) })
    .then(async (response) => modelListSchema.parse(await response.json()).data.map(({ id }) => id))
    .catch(() => [])
}

/** What the flags name, or else the first provider whose key is set. */
export async function chooseProvider(flags: ProviderFlags, env: Env): Promise<Provider> {
  const asked = [flags.model ?? []].flat().filter((name) => !scriptedModels.includes(name))
  if (flags.providerUrl) {
    const { providerUrl: url } = flags
    const key = keyFor(url, ownProviderKey, env)
    const title = new URL(url).host
    const models = asked.length > 0 ? asked : await listModels(url, key)
    const unusable =
      models.length > 0
        ? undefined
        : `${title} listed no model. Start it or give --model, then restart.`
    return { kind: 'compatible', title, url, key, keyVariable: ownProviderKey, models, unusable }
  }

  const withKey = names.find((name) => env[providers[name].keyVariable]?.trim())
  const kind = flags.provider ?? withKey ?? 'anthropic'
  const { title, keyVariable, urlVariable, model, ...defaults } = providers[kind]
  const given = env[urlVariable]?.replace(/\/+$/, '')
  // Anthropic's own clients take a base URL without the version, and the AI SDK one with it.
  const url =
    given && kind === 'anthropic' ? given.replace(/(\/v1)?$/, '/v1') : given || defaults.url
  const key = keyFor(url, keyVariable, env)
  const remedy = flags.provider
    ? `Set ${keyVariable}`
    : `Set ${names.map((name) => providers[name].keyVariable).join(' or ')}, or give --provider-url`
  const unusable = key
    ? undefined
    : `Chat needs a model key. ${remedy}, then restart. Tools run without one.`
  return {
    kind,
    title,
    url,
    key,
    keyVariable,
    models: asked.length > 0 ? asked : [model],
    unusable,
  }
}
