/**
 * A tool's schema as the local host sends it to a provider, and a clause for each thing that had
 * to be mended. Providers take only an object's schema, and OpenAI only one that lists its
 * properties. Nothing else is mended, so that what a provider refuses at Aomi fails here too.
 */
export function fitForProvider(parameters: Record<string, unknown>): {
  schema: Record<string, unknown>
  mended: string[]
} {
  const mended: string[] = []
  if (parameters.type !== 'object') mended.push('its type is not "object"')
  if (parameters.properties == null) mended.push('it has no "properties"')
  return {
    schema: { ...parameters, type: 'object', properties: parameters.properties ?? {} },
    mended,
  }
}
