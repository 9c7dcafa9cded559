import type { Tool } from '../../engine/app.ts'

type Argument = [type: string, description: string]

/** Declares a tool. An argument whose name ends in `?` is optional. */
export function tool(name: string, description: string, args: Record<string, Argument> = {}): Tool {
  const properties = Object.entries(args).map(([key, [type, description]]) => [
    key.replace('?', ''),
    { type, description },
  ])
  const parameters = {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: Object.keys(args).filter((key) => !key.endsWith('?')),
    additionalProperties: false,
  }
  return { name, description, parameters }
}
