import { createHash } from 'node:crypto'

export const pieces = (text = '') =>
  text.match(text.length > 5000 ? /.{1,1000}/gs : /.{1,7}/gs) ?? []

export const textOf = (content) =>
  typeof content === 'string'
    ? content
    : (content ?? []).map((part) => part.text ?? textOf(part.content)).join('\n\n')

/** What only the provider can make: a signature, or encrypted reasoning. */
export const seal = (...parts) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64url')

export const countTokens = (text) =>
  text.match(/\p{L}{1,8}|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu)?.length ?? 0

export const named = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)

/** A request that breaks one of a provider's rules. */
export class Refusal extends Error {
  constructor(message, fields = {}) {
    super(message)
    Object.assign(this, { status: 400, ...fields })
  }
}

export function demand(isKept, message, fields?) {
  if (!isKept) throw new Refusal(message, fields)
}

export const toolName = /^[a-zA-Z0-9_-]{1,64}$/
export const hasRootChoice = (schema) => ['oneOf', 'anyOf', 'allOf'].some((key) => key in schema)
