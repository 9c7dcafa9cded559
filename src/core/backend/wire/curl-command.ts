import type { Template } from './redactor.ts'

export interface RequestTemplate {
  method: string
  url: Template
  headers: [name: string, value: Template][]
  body: Template | undefined
}

/** One shell word. Nothing is special inside single quotes, so only a variable is left outside them. */
function word(template: Template): string {
  return template
    .filter((part) => part !== '')
    .map((part) =>
      typeof part === 'string' ? `'${part.replaceAll("'", `'\\''`)}'` : `"$${part.variable}"`,
    )
    .join('')
}

function headerWord(name: string, [first = '', ...rest]: Template): string {
  return word(
    typeof first === 'string' ? [`${name}: ${first}`, ...rest] : [`${name}: `, first, ...rest],
  )
}

/** The request as a command for a POSIX shell. */
export function curlCommand({ method, url, headers, body }: RequestTemplate): string {
  return [
    `curl --no-buffer --globoff -X ${word([method])} --url ${word(url)}`,
    ...headers.map(([name, value]) => `-H ${headerWord(name, value)}`),
    ...(body ? [`--data-raw ${word(body)}`] : []),
  ].join(' \\\n  ')
}
