/**
 * The providers that `--provider` names. A default model is the newest of `family` that the provider
 * lists, so none is written here to go stale. The family's two groups are a model's version.
 */
export const providers = {
  anthropic: {
    title: 'Anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com/v1',
    family: /^claude-sonnet-(\d+)(?:-(\d{1,2}))?(?:-\d{8})?$/,
  },
  openai: {
    title: 'OpenAI',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    family: /^gpt-(\d+)(?:\.(\d+))?(?:-terra|-sol)?$/,
  },
  openrouter: {
    title: 'OpenRouter',
    keyVariable: 'OPENROUTER_API_KEY',
    urlVariable: 'OPENROUTER_BASE_URL',
    url: 'https://openrouter.ai/api/v1',
    family: /^anthropic\/claude-sonnet-(\d+)(?:[.-](\d{1,2}))?$/,
  },
}

export type ProviderName = keyof typeof providers

/** Holds the key for `--provider-url`. */
export const ownProviderKey = 'AOMI_PROVIDER_KEY'

export const defaultModelTimeoutSeconds = 120

export type Endpoint = {
  /** `compatible` is any server with OpenAI's chat completions. */
  kind: ProviderName | 'compatible'
  title: string
  url: string
  key: string | undefined
  keyVariable: string
}

/** Where a builder's App gets its model. */
export type Provider = Endpoint & {
  /** How long a model may send nothing. */
  timeoutSeconds: number
  /** The first is the default. */
  models: string[]
  /** Why no model can be asked, and what to do about it. */
  unusable: string | undefined
}
