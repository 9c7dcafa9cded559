import * as z from 'zod/mini'
import { lenient } from '../base/schemas.ts'
import type { Route } from '../thread/events.ts'

const text = lenient(z.string())

const routesSchema = z.array(
  z.object({
    tool: z.string(),
    trigger: lenient(z.object({ alias: text, aliases: lenient(z.array(z.string())) })),
    bind_as: text,
    enforcement: lenient(z.object({ steps: z.array(z.object({ tool: z.string() })) })),
  }),
)

const olderRoutesSchema = z.array(z.object({ name: z.string() }))

/** The calls that an App's tool suggests next. They are shown as a plan and never run by us. */
export function readRoutes(result: Record<string, unknown>): Route[] | undefined {
  if (result.SYSTEM_NEXT_ACTION) {
    const steps = olderRoutesSchema.safeParse(result.SYSTEM_NEXT_ACTION).data
    return steps?.map(({ name }) => ({ tool: name, after: [], enforced: [] }))
  }
  if (!result.__aomi_tool_routes) return undefined
  return routesSchema.safeParse(result.__aomi_tool_routes).data?.map((route) => ({
    tool: route.tool,
    after: route.trigger?.aliases ?? (route.trigger?.alias ? [route.trigger.alias] : []),
    bindAs: route.bind_as,
    enforced: route.enforcement?.steps.map(({ tool }) => tool) ?? [],
  }))
}
