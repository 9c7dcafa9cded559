import { recordingFetch } from '#core/wire/recording-fetch.ts'
import type { Sensitive } from '#core/wire/redactor.ts'
import { createWireLog } from '#core/wire/wire-log.ts'
import { credentials } from './credentials.ts'
import { noteFork } from './fork.ts'
import { sandboxFetch } from './sandbox-fetch.ts'
import { settings } from './settings.ts'

/** This tab's traffic. It is held in memory only. */
export const wireLog = createWireLog()

function known(): Sensitive[] {
  return [
    [settings.getState().clientId, 'AOMI_CLIENT_ID'],
    ...Object.values(credentials.getState()).flatMap(
      ({ appKey, accountToken, identities }): Sensitive[] => [
        [appKey, 'AOMI_API_KEY'],
        [accountToken, 'AOMI_TOKEN'],
        ...identities.map(({ token }): Sensitive => [token, 'AOMI_TOKEN']),
      ],
    ),
  ]
}

/** What must stay out of anything that is saved to a file. */
export function knownSecrets(): (string | undefined)[] {
  return known().map(([value]) => value)
}

const recorded = recordingFetch({
  log: wireLog,
  known,
  pageOrigin: location.origin,
  send: sandboxFetch,
})

/** Every request to a backend goes through this. */
export const backendFetch: typeof recorded = async (input, init) => {
  const response = await recorded(input, init)
  noteFork(input instanceof Request ? input.url : `${input}`, response)
  return response
}
