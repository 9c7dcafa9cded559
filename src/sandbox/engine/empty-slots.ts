import type { App } from './app.ts'

/** The names of the secrets that a builder's own App requires and does not have. */
export function emptySlots({ secrets = [], own }: Pick<App, 'secrets' | 'own'>): string[] {
  return secrets
    .filter(({ name, required }) => required && !own?.secrets.get(name)?.trim())
    .map(({ name }) => name)
}
