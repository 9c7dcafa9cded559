import * as z from 'zod/mini'
import { type Fields, fieldsOf } from '../base/fields-of.ts'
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

/** Takes a result out of its route-hint envelope, if it has one. */
export function unwrapResult(result: unknown): Fields {
  const fields = fieldsOf(result)
  if (!('__aomi_tool_routes' in fields || '__aomi_tool_value' in fields)) return fields
  return fieldsOf(fields.__aomi_tool_value ?? fields.value)
}
