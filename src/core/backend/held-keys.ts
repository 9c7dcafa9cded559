import type { AppDescriptor } from './apps.ts'
import type { BackendOptions } from './backend.ts'

export function heldKeys({ appKey, appKeys }: BackendOptions): string[] {
  return [...new Set([appKey?.(), ...(appKeys?.() ?? [])])].flatMap((key) => key || [])
}

function isSameApp(a: AppDescriptor, b: AppDescriptor): boolean {
  return a.id && b.id ? a.id === b.id : a.name === b.name && a.platform === b.platform
}

/** Each key shows its own part of a catalog. One that is refused hides none of the rest. */
export async function mergeLists(lists: Promise<AppDescriptor[]>[]): Promise<AppDescriptor[]> {
  const results = await Promise.allSettled(lists)
  if (results.every(({ status }) => status === 'rejected')) await lists[0]
  const merged: AppDescriptor[] = []
  for (const result of results) {
    if (result.status === 'rejected') continue
    merged.push(...result.value.filter((app) => !merged.some((one) => isSameApp(app, one))))
  }
  return merged
}
