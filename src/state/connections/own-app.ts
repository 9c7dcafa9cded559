import { queryOptions } from '@tanstack/react-query'
import * as z from 'zod/mini'
import type { Secrets } from '#core/backend/backend.ts'
import { createHttp } from '#core/backend/http.ts'
import { pluginStatusSchema } from '#core/base/sandbox-info.ts'
import type { Connection } from './connection.ts'

/** The sandbox's routes for a builder's own App. They are no part of Aomi's API, or of the Wire tab. */
export const ownAppHttp = ({ url, sandboxFetch }: Connection, plugin: string) =>
  createHttp(`${url}/sandbox/apps/${encodeURIComponent(plugin)}`, sandboxFetch)

const standingSchema = z.object({
  status: pluginStatusSchema,
  buildId: z.string(),
  cannotChat: z.optional(z.string()),
  emptySecrets: z.array(z.string()),
})

export function standingQuery(connection: Connection, plugin: string) {
  return queryOptions({
    queryKey: ['own-app', plugin, 'standing'],
    queryFn: () => ownAppHttp(connection, plugin).json({ path: '' }, standingSchema),
    // A stream would hold one of the six connections that all of a browser's tabs share.
    refetchInterval: ({ state }) => (state.error ? 3000 : 500),
    refetchOnWindowFocus: 'always',
  })
}

export function ownSecrets(connection: Connection, plugin: string): Secrets {
  const http = ownAppHttp(connection, plugin)
  const path = '/secrets'
  return {
    needsWalletSignIn: false,
    filled: () => http.json({ path }, z.array(z.string())),
    async fill(_app, secrets) {
      await http.text({ method: 'POST', path, body: { secrets }, secrets: Object.values(secrets) })
    },
  }
}

const crateJourneysSchema = z.array(
  z.object({ file: z.string(), text: z.string(), recordCommand: z.optional(z.string()) }),
)

export interface CrateFile {
  /** The name by which to ask for its App. */
  app: string
  plugin: string
  file: string
  /** Present when it has a tape. */
  recordCommand?: string | undefined
}

export async function readCrateJourneys(connection: Connection) {
  const lists = Object.entries(connection.sandbox?.apps ?? {}).map(async ([app, { plugin }]) => {
    if (!plugin) return []
    const found = await ownAppHttp(connection, plugin).json(
      { path: '/journeys' },
      crateJourneysSchema,
    )
    return found.map((journey) => ({ ...journey, app, plugin }))
  })
  return (await Promise.all(lists)).flat()
}

export function replayOf(connection: Connection, { plugin, file, recordCommand = '' }: CrateFile) {
  const path = `/tape?journey=${encodeURIComponent(file)}`
  const text = () => ownAppHttp(connection, plugin).text({ path })
  return { mode: 'replay', command: recordCommand, text } as const
}
