/** The providers that `--provider` names. The default models are those of Aomi's own runner. */
export const providers = {
  anthropic: {
    title: 'Anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com/v1',
    model: 'claude-sonnet-4-6',
  },
  openai: {
    title: 'OpenAI',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    model: 'gpt-5',
  },
  openrouter: {
    title: 'OpenRouter',
    keyVariable: 'OPENROUTER_API_KEY',
    urlVariable: 'OPENROUTER_BASE_URL',
    url: 'https://openrouter.ai/api/v1',
    model: 'anthropic/claude-sonnet-4',
  },
}

export type ProviderName = keyof typeof providers

/** Holds the key for `--provider-url`. */
export const ownProviderKey = 'AOMI_PROVIDER_KEY'

/** Where a builder's App gets its model. */
export type Provider = {
  /** `compatible` is any server with OpenAI's chat completions. */
  kind: ProviderName | 'compatible'
  title: string
  url: string
  key: string | undefined
  keyVariable: string
  /** The first is the default. */
  models: string[]
  /** Why no model can be asked, and what to do about it. */
  unusable: string | undefined
}
