import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Ajv2020 } from 'ajv/dist/2020.js'

const path = fileURLToPath(
  new URL('../../../../shared/protocol/agent-api.openapi.json', import.meta.url),
)

/** Aomi's OpenAPI file is not ours to ship, so it lives beside the checkout. */
export const contractAvailable: boolean = existsSync(path)

if (!contractAvailable) {
  const notice = `Aomi's API contract is not at ${path}`
  if (process.env.CI) throw new Error(`${notice}, and CI may not skip the contract tests.`)
  console.warn(`${notice}, so the contract tests are skipped.`)
}

const ajv = new Ajv2020({ strict: false, allErrors: true, validateFormats: false })
if (contractAvailable) {
  ajv.addSchema({ components: JSON.parse(readFileSync(path, 'utf8')).components }, 'aomi')
}

/** How a value breaks one of the contract's schemas. Empty when it conforms. */
export function contractErrors(schemaName: string, value: unknown): string[] {
  const validate = ajv.getSchema(`aomi#/components/schemas/${schemaName}`)
  if (!validate) throw new Error(`The contract has no schema named ${schemaName}.`)
  if (validate(value)) return []
  return (validate.errors ?? []).map(
    ({ instancePath, message, params }) =>
      `${instancePath || '/'} ${message} ${JSON.stringify(params)}`,
  )
}
