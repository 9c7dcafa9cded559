import { keepPreviousData, useQuery } from '@tanstack/react-query'
import * as z from 'zod/mini'
import { stringifyJson } from '#core/base/json.ts'
import { checkBuiltManifest } from '#core/manifests/check-manifest.ts'
import type { Connection } from '#state/connections/connection.ts'
import { ownAppHttp, standingQuery } from '#state/connections/own-app.ts'
import { useWorkspace } from '#state/workspace.ts'

const buildSchema = z.object({
  id: z.string(),
  version: z.string(),
  sdkVersion: z.string(),
  preamble: z.string(),
  namespaces: z.array(z.string()),
  tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: z.unknown() })),
  slots: z.array(z.object({ name: z.string(), description: z.string(), required: z.boolean() })),
  text: z.string(),
})

async function readBuild(connection: Connection, plugin: string) {
  const { tools, text, ...build } = await ownAppHttp(connection, plugin).json(
    { path: '/build' },
    buildSchema,
  )
  return {
    ...build,
    tools: tools.map(({ parameters, ...tool }) => ({ ...tool, schema: stringifyJson(parameters) })),
    findings: checkBuiltManifest(text),
  }
}

/** The build that serves now. It is read again after each reload. */
export function useBuild(plugin: string) {
  const { connection } = useWorkspace()
  const { data: standing, error } = useQuery(standingQuery(connection, plugin))
  const build = useQuery({
    queryKey: ['own-app', plugin, 'build', standing?.buildId],
    queryFn: () => readBuild(connection, plugin),
    enabled: !!standing,
    placeholderData: keepPreviousData,
  })
  return { build: build.data, error: error ?? build.error }
}
