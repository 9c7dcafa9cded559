import { distance } from 'fastest-levenshtein'
import * as z from 'zod/mini'
import { type Endpoint, providers } from './providers.ts'

const listSchema = z.object({ data: z.array(z.object({ id: z.string() })) })
const mostNamed = 8

/** The models that a key may use. Rejects with a sentence. */
export async function listModels(endpoint: Endpoint): Promise<string[]> {
  const { kind, title, url, key, keyVariable } = endpoint
  const isAnthropic = kind === 'anthropic'
  const response = await fetch(`${url}/models${isAnthropic ? '?limit=1000' : ''}`, {
    headers: isAnthropic
      ? { 'x-api-key': key ?? '', 'anthropic-version': '2023-06-01' }
      : { ...(key && { Authorization: `Bearer ${key}` }) },
    // Following a redirect would carry the key to whichever host it names.
    redirect: 'manual',
    signal: AbortSignal.timeout(10_000),
  }).catch(() => {
    throw new Error(`${title} could not be reached for its list of models.`)
  })
  if (response.status === 401) {
    throw new Error(`${title} ${key ? 'refused the key in' : 'wants a key in'} ${keyVariable}.`)
  }
  const list = listSchema.safeParse(await response.json().catch(() => undefined))
  if (list.success) return list.data.data.map(({ id }) => id)
  throw new Error(`${title} gave no list of models (status ${response.status}).`)
}

/** What to offer when `--model` names nothing. The first is the default. */
export function defaultModels({ kind }: Endpoint, listed: string[]): string[] {
  if (kind === 'compatible') return listed.filter((id) => !/embed|rerank/i.test(id))
  const versions = listed.flatMap((id) => {
    const [, major, minor = 0] = providers[kind].family.exec(id) ?? []
    return major ? { id, version: Number(major) * 1000 + Number(minor) } : []
  })
  // Of one version's tiers, the last by name is the cheaper: OpenAI's terra against its sol.
  versions.sort((a, b) => b.version - a.version || b.id.localeCompare(a.id))
  return versions.slice(0, 1).map(({ id }) => id)
}

/** A sentence that names the listed models, or of a long list those most like `wanted`. */
export function nameModels(listed: string[], wanted = ''): string {
  if (listed.length === 0) return 'It lists no model.'
  const nearest = wanted
    ? listed.toSorted((a, b) => distance(a, wanted) - distance(b, wanted))
    : listed
  const more = listed.length > mostNamed ? `, and ${listed.length - mostNamed} more` : ''
  return `It lists ${nearest.slice(0, mostNamed).join(', ')}${more}.`
}
