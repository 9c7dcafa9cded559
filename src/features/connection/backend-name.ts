import { proxy, sandbox } from '#state/sandbox.ts'

export function backendName(url: string): string {
  if (url === sandbox?.backendUrl) return 'Sandbox'
  if (url === proxy?.url) return `${backendName(proxy.target)} (proxy)`
  return url.replace(/^https?:\/\//, '')
}
