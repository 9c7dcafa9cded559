import { createRedactors, showTemplate } from '#core/backend/wire/redactor.ts'
import { redactorOf } from '#core/base/redact.ts'
import { signatureEraser } from '#core/base/signature-eraser.ts'

/** Never prose. A short key that happens to occur in one would leave a file that cannot be read. */
const typedFields = new Set(
  `format type kind sender role state status verdict severity notice covers direction code protocol
  theme backendUrl url to from data bytes hash address asset token spender recipient`.split(/\s+/),
)

/** A copy with no credential, session id or signature, wherever a user or an App repeated one. */
export function withoutSecrets<Data>(
  data: Data,
  held: (string | undefined)[],
  signatures: string[],
): Data {
  const redact = redactorOf(held)
  // Told of no credential, the Wire tab's redactor finds whatever has the shape of a signature.
  const byShape = createRedactors()([])
  const erase = signatureEraser(signatures)

  function copy(value: unknown, field: string): unknown {
    if (typeof value === 'string') {
      return erase(typedFields.has(field) ? value : showTemplate(byShape.sent(redact(value))))
    }
    if (Array.isArray(value)) return value.map((item) => copy(item, field))
    if (typeof value !== 'object' || value === null) return value
    return Object.fromEntries(
      Object.entries(value)
        .filter(([name]) => field !== 'progress' || name !== 'signature')
        .map(([name, inner]) => [name, copy(inner, name)]),
    )
  }
  return copy(data, '') as Data
}
