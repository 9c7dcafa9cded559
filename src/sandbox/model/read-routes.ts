import * as z from 'zod/mini'
import { fieldsOf } from '#core/base/fields-of.ts'

const args = z.pipe(z.optional(z.unknown()), z.transform(fieldsOf))
const step = { tool: z.string(), args, bind_as: z.nullish(z.string()) }

const routeSchema = z.object({
  ...step,
  prompt: z.nullish(z.string()),
  trigger: z.discriminatedUnion('type', [
    z.object({ type: z.literal('on_sync_return') }),
    z.object({ type: z.literal('on_bound_event'), alias: z.string() }),
    z.object({ type: z.literal('on_all_bound_events'), aliases: z.array(z.string()) }),
    z.object({
      type: z.literal('on_async_callback'),
      kind: z.enum(['wallet:tx_complete', 'wallet_eip712_response']),
      callback_field: z.nullish(z.string()),
    }),
  ]),
  enforcement: z.nullish(
    z.object({ steps: z.array(z.object(step)), on_failure: z.enum(['stop', 'continue']) }),
  ),
})

export type Route = z.infer<typeof routeSchema>

/** Takes a tool's result out of its envelope, if it has one. */
export function readRoutes(result: unknown): { value: unknown; routes: Route[] } {
  const fields = fieldsOf(result)
  if (fields.__aomi_tool_return !== true) return { value: result, routes: [] }
  const parsed = z.array(routeSchema).safeParse(fields.__aomi_tool_routes ?? [])
  if (parsed.success) return { value: fields.__aomi_tool_value, routes: parsed.data }
  const where = parsed.error.issues[0]?.path.join('.')
  throw new Error(`The tool's routes cannot be read, at ${where || 'the top'}.`)
}
