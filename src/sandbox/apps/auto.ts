import type { App } from '../engine/app.ts'

/** Stands in for Aomi's routing: the public scripted App that can read the prompt answers it. */
export function routeAuto(apps: App[], fallback: App, prompt: string): App {
  const scripted = apps.filter((app) => app.tryReply && !app.needsKey)
  const suggesting = scripted.find(({ starters }) => starters.includes(prompt))
  if (suggesting) return suggesting
  // Faults goes by loose words, and must not misbehave for someone who did not ask for it.
  const readers = scripted.filter(({ name }) => name !== 'faults')
  let chosen = fallback
  return {
    ...fallback,
    async reply(host) {
      for (const app of readers) {
        chosen = app
        const answer = await app.tryReply?.(host, prompt)
        if (answer !== undefined) return answer
      }
      chosen = fallback
      return fallback.reply(host, prompt)
    },
    followUp: (host, batch) => chosen.followUp(host, batch),
    afterSignature: (host, request) => chosen.afterSignature(host, request),
  }
}
