import type { DescriptorSources } from '#core/evm/descriptors/look-up.ts'

/** One for the whole process, so that each of a registry's files is read once. */
const access = { fetch }

export function descriptorSources(registry: string | undefined): DescriptorSources {
  return { registry: registry ?? 'off', access }
}
