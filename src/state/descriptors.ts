import type { DescriptorSources } from '#core/evm/descriptors/look-up.ts'
import type { Base } from './base.ts'

/** Where this browser finds ERC-7730 descriptors. */
export function createDescriptors({ environment, settings, storage }: Base) {
  const access: DescriptorSources['access'] = {
    fetch: (...request) => environment.fetch(...request),
    kept: {
      get: async (url) => (await storage.database()).get('descriptors', url),
      put: async (url, text) => (await storage.database()).put('descriptors', text, url),
    },
  }
  return {
    sources(): DescriptorSources {
      const { descriptorRegistry, descriptors: pasted } = settings.getState()
      const registry = descriptorRegistry ?? environment.localServices.descriptors
      return { registry, access, pasted }
    },
  }
}
