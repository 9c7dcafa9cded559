import * as z from 'zod/mini'
import { sandboxInfoSchema } from '#core/sandbox-info.ts'

const settingsSchema = z.object({ sandbox: z.optional(sandboxInfoSchema) })

/** The sandbox beside this page. A static host has none. */
export const sandbox = await fetch('./playground.json')
  .then(async (response) => settingsSchema.parse(await response.json()).sandbox)
  .catch(() => undefined)
