import type { ThreadEvent } from '../../thread/events.ts'
import type { RegistryAccess } from './registry.ts'
import { registryFor } from './registry-url.ts'
import { contractOf, type Subject, subjectKey } from './subject.ts'

export interface DescriptorSources {
  /** A registry's URL, or `off`. The public registry when absent. */
  registry: string | undefined
  access: RegistryAccess
  /** JSON text, by chain id and then by contract. */
  pasted?: Record<string, Record<string, string>> | undefined
  /** Commit waits for the answer, so the wait is short. */
  patienceMs?: number
}

function sourcesOf(subject: Subject, { registry, pasted }: DescriptorSources) {
  return {
    text: pasted?.[subject.chainId]?.[contractOf(subject) ?? ''],
    url: registryFor(subject.chainId, registry),
  }
}

export function canLookUp(subject: Subject, sources: DescriptorSources): boolean {
  const { text, url } = sourcesOf(subject, sources)
  return (text ?? url) !== undefined
}

async function describe(subject: Subject, sources: DescriptorSources) {
  const { text, url } = sourcesOf(subject, sources)
  const { describeByPasted, describeByRegistry } = await import('./describe.ts')
  const own = text && (await describeByPasted(subject, text).catch(() => undefined))
  return own || (url ? describeByRegistry(subject, url, sources.access) : undefined)
}

/**
 * Events for what descriptors say of these subjects. It never rejects. An answer that comes too late
 * is dropped, so that it cannot change a card that the user has begun to review.
 */
export async function lookUpDescriptions(subjects: Subject[], sources: DescriptorSources) {
  const { patienceMs = 5000 } = sources
  const events: Extract<ThreadEvent, { type: 'description' }>[] = []
  const asked = subjects
    .filter((subject) => canLookUp(subject, sources))
    .map(async (subject) => {
      const description = await describe(subject, sources)
      if (description) events.push({ type: 'description', key: subjectKey(subject), description })
    })
  let timer: ReturnType<typeof setTimeout> | undefined
  await Promise.race([
    Promise.allSettled(asked),
    new Promise((resolve) => {
      timer = setTimeout(resolve, patienceMs)
    }),
  ])
  clearTimeout(timer)
  return [...events]
}
