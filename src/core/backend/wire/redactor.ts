import { finderOf, type Reach, showRedacted, splitAt } from '../../base/redact.ts'
import { findSignatures } from '../../base/signatures.ts'

/** The shell variable that stands for a credential in a copied command. */
export type Variable =
  `AOMI_${'API_KEY' | 'TOKEN' | 'SECRET' | 'SIGNATURE' | 'SESSION_ID' | 'CLIENT_ID'}`

export type Sensitive = [value: string | undefined, variable: Variable]

/** Where a credential stood. Blanks with the same `credential` stand for the same value. */
export interface Blank {
  variable: Variable
  credential: string
}

/** Text with its credentials taken out, and their variables in their places. */
export type Template = (string | Blank)[]

const maxRemembered = 200

function variableFinder(variables: Map<string | undefined, Variable>) {
  const find = finderOf(variables.keys())
  return (text: string, reach: Reach) =>
    find(text, reach).map(({ start, end, credential }) => ({
      start,
      end,
      credential,
      variable: variables.get(credential) ?? 'AOMI_SECRET',
    }))
}

export type Redactor = ReturnType<ReturnType<typeof createRedactors>>

/**
 * Makes a redactor for each exchange. What one of them learns, all of them remember, since a backend
 * may echo a credential long after it was sent. `own` values count for the one exchange only.
 */
export function createRedactors() {
  const remembered = new Map<string | undefined, Variable>()
  let findRemembered = variableFinder(remembered)

  function learn(values: Sensitive[]) {
    const hasNews = values.some(([value]) => !remembered.has(value))
    for (const [value, variable] of values) {
      const first = remembered.get(value) ?? variable
      remembered.delete(value)
      remembered.set(value, first)
      if (remembered.size > maxRemembered) remembered.delete(remembered.keys().next().value)
    }
    if (hasNews) findRemembered = variableFinder(remembered)
  }

  return (own: Sensitive[]) => {
    const findOwn = variableFinder(new Map(own))

    function template(text: string, reach: Reach): Template {
      const signatures = findSignatures(text, reach === 'cut').map((span) => ({
        ...span,
        credential: text.slice(span.start, span.end),
        variable: 'AOMI_SIGNATURE' as const,
      }))
      return splitAt(text, [...findOwn(text, reach), ...findRemembered(text, reach), ...signatures])
    }

    return {
      learn,
      /** Takes out whole credentials only, so that the request can be made again. */
      sent: (text: string) => template(text, 'whole'),
      /** Also takes out the start of one, where the backend or a cut left the rest off. */
      received: (text: string, isCut = false) =>
        showRedacted(template(text, isCut ? 'cut' : 'quoted')),
    }
  }
}
