import * as z from 'zod/mini'
import { tryParseJson } from '#core/json.ts'
import { signatureEraser } from '#core/signature-eraser.ts'
import { createRedactors, showTemplate } from '#core/wire/redactor.ts'
import { settings } from '#state/settings.ts'
import { knownSecrets } from '#state/wire.ts'

/** Never prose. A short key that happens to occur in one would leave a file that cannot be read. */
const typedFields = new Set(
  `format type kind sender role state status verdict severity notice covers direction code protocol
  theme backendUrl url to from data bytes hash address asset token spender recipient`.split(/\s+/),
)

/** Read in place, because asking the Sandbox wallet for its key would make one. */
function sandboxKey(): string | undefined {
  const saved = tryParseJson(localStorage.getItem('aomi-playground:sandbox-key') ?? '')
  return z.object({ value: z.object({ key: z.string() }) }).safeParse(saved).data?.value.key
}

/** A provider's key is a long word in the URL's path or query, and may be quoted by itself. */
function keysIn(rpcUrl: string): string[] {
  const words = rpcUrl.replace(/\/\/([^/?@]*@)?[^/?]*/, '//$1').match(/[\w-]{12,}/g)
  return words ? [rpcUrl, ...words] : []
}

function heldSecrets() {
  const rpcKeys = settings.getState().chains.flatMap(({ rpcUrl }) => keysIn(rpcUrl))
  return [...knownSecrets(), sandboxKey()?.slice(2), ...rpcKeys]
}

/** A copy with no credential, session id or signature, wherever a user or an App repeated one. */
export function withoutSecrets<Data>(data: Data, sessionIds: string[], signatures: string[]): Data {
  const secrets = new Set([...heldSecrets(), ...sessionIds])
  const redactor = createRedactors()([...secrets].map((secret) => [secret, 'AOMI_SECRET']))
  const erase = signatureEraser(signatures)

  function copy(value: unknown, field: string): unknown {
    if (typeof value === 'string') {
      return erase(typedFields.has(field) ? value : showTemplate(redactor.sent(value)))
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
