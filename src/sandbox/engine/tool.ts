import type { Tool } from './app.ts'

/** A type's name, or a whole JSON Schema where a model needs more than that. */
type Argument = [type: string | object, description: string]

/** The JSON Schema of a tool's arguments. One whose name ends in `?` is optional. */
export function parametersOf(args: Record<string, Argument>): Tool['parameters'] {
  const properties = Object.entries(args).map(([key, [type, description]]) => [
    key.replace('?', ''),
    { ...(typeof type === 'string' ? { type } : type), description },
  ])
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: Object.keys(args).filter((key) => !key.endsWith('?')),
    additionalProperties: false,
  }
}

export function tool(name: string, description: string, args: Record<string, Argument> = {}): Tool {
  return { name, description, parameters: parametersOf(args) }
}
