import type { Blank, Template, Variable } from './redactor.ts'

export interface RequestTemplate {
  method: string
  url: Template
  headers: [name: string, value: Template][]
  body: Template | undefined
}

/** A variable stands for one value, so a second key is `AOMI_API_KEY_2`. */
function createNamer() {
  const values = new Map<Variable, string[]>()
  return ({ variable, credential }: Blank) => {
    const known = [...new Set(values.get(variable)).add(credential)]
    values.set(variable, known)
    const place = known.indexOf(credential) + 1
    return place === 1 ? variable : `${variable}_${place}`
  }
}

/** One shell word. Nothing is special inside single quotes, so only a variable is left outside them. */
function shellWord(template: Template, nameOf: (blank: Blank) => string): string {
  return template
    .filter((part) => part !== '')
    .map((part) =>
      typeof part === 'string' ? `'${part.replaceAll("'", `'\\''`)}'` : `"$${nameOf(part)}"`,
    )
    .join('')
}

function headerLine(name: string, [first = '', ...rest]: Template): Template {
  return typeof first === 'string' ? [`${name}: ${first}`, ...rest] : [`${name}: `, first, ...rest]
}

/** The request as a command for a POSIX shell. */
export function curlCommand({ method, url, headers, body }: RequestTemplate): string {
  const nameOf = createNamer()
  const word = (template: Template) => shellWord(template, nameOf)
  // These come first, so that the plain names go to the request's own key and token.
  const headerWords = headers.map(([name, value]) => `-H ${word(headerLine(name, value))}`)
  return [
    `curl --no-buffer --globoff -X ${word([method])} --url ${word(url)}`,
    ...headerWords,
    ...(body ? [`--data-raw ${word(body)}`] : []),
  ].join(' \\\n  ')
}
