import * as z from 'zod/mini'
import { PlaygroundError } from '../../base/errors.ts'
import { createHttp } from '../http.ts'
import type { NetworkOptions } from './check-network.ts'
import { type Failure, failed } from './report.ts'

const servicesSchema = z.strictObject({
  sandbox: z.optional(z.object({ backendUrl: z.url() })),
  proxy: z.optional(z.object({ url: z.url() })),
})

/** The first is open to other local pages. A static host has only the second. */
const paths = ['/playground-backend.json', '/playground.json']

/** Recognises the address of a playground's page, which is easily taken for its backend's. */
export async function checkPageAddress(options: NetworkOptions): Promise<Failure | undefined> {
  const { url, fetch, probeTimeoutMs: timeoutMs = 3000 } = options
  const http = createHttp(url, fetch)
  const reads = paths.map((path) => http.json({ path, timeoutMs }, servicesSchema))
  const services = await Promise.any(reads).catch(() => undefined)
  if (!services) return undefined
  const backendUrl = services.proxy?.url ?? services.sandbox?.backendUrl
  return failed(
    new PlaygroundError('not-an-api', "This is a playground's page, not a backend.", {
      hint: backendUrl
        ? `Its backend is at ${backendUrl}.`
        : "Enter the address of Aomi's portal, or of your own backend.",
    }),
  )
}
