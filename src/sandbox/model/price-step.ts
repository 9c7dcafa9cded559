import { fieldsOf } from '#core/base/fields-of.ts'
import type { ModelStep } from '#core/thread/model/model-step.ts'
import type { Endpoint } from './providers.ts'

/** A step's tokens. `raw` is the provider's own account of them. */
export type Usage = {
  input: number | undefined
  cacheRead: number
  cacheWrite: number
  output: number
  raw: unknown
}

async function listPrice({ kind, url }: Endpoint, model: string, usage: Usage) {
  const isHosted = url.startsWith('https:')
  if (kind === 'compatible' && !isHosted) return undefined
  // This is a megabyte of bundled data. The package fetches newer prices only when told to.
  const { calcPrice } = await import('@pydantic/genai-prices')
  const counts = {
    input_tokens: usage.input ?? 0,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  }
  const seller = kind === 'compatible' ? { providerApiUrl: url } : { providerId: kind }
  try {
    return calcPrice(counts, model, seller)?.total_price
  } catch {
    // It refuses counts that contradict each other.
    return undefined
  }
}

/** OpenRouter's own figure. With the user's key at the model's maker, the maker's bill comes on top. */
function chargedPrice({ raw }: Usage): number | undefined {
  const { cost, is_byok, cost_details } = fieldsOf(raw)
  if (typeof cost !== 'number') return undefined
  return cost + (is_byok ? Number(fieldsOf(cost_details).upstream_inference_cost) : 0)
}

/** A step's tokens and cost, each only where it is known. */
export async function priceStep(
  endpoint: Endpoint,
  model: string,
  usage: Usage,
): Promise<Pick<ModelStep, 'tokens' | 'cost'>> {
  const { input, cacheRead: cached, output } = usage
  if (!input) return {}
  const tokens = { input, cached, output }
  const dollars = chargedPrice(usage) ?? (await listPrice(endpoint, model, usage))
  const isKnown = dollars !== undefined && dollars >= 0
  return { tokens, ...(isKnown && { cost: BigInt(Math.round(dollars * 1e9)) }) }
}
