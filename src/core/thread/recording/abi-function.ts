import type { AbiFunction, AbiParameter } from 'viem'
import * as z from 'zod/mini'

const parameterSchema: z.ZodMiniType<unknown> = z.object({
  name: z.optional(z.string()),
  type: z.string(),
  components: z.optional(z.lazy(() => z.array(parameterSchema))),
})

export const abiFunctionSchema = z.pipe(
  z.object({
    type: z.literal('function'),
    name: z.string().check(z.regex(/^[\w$]+$/)),
    inputs: z.array(parameterSchema),
  }),
  z.transform(
    ({ name, inputs }): AbiFunction => ({
      type: 'function',
      name,
      inputs: inputs as AbiParameter[],
      outputs: [],
      stateMutability: 'payable',
    }),
  ),
)
