import { sandbox } from '#state/sandbox.ts'

export function backendName(url: string): string {
  return url === sandbox?.backendUrl ? 'Sandbox' : url.replace(/^https?:\/\//, '')
}
