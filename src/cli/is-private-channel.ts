import { isLoopback } from '#core/base/backend-url.ts'

/** Whether a key sent to this URL is hidden from the network on its way. */
export function isPrivateChannel(url: string): boolean {
  return new URL(url).protocol === 'https:' || isLoopback(url)
}
