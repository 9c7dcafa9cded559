import { randomUUID } from 'node:crypto'
import { demand, hasRootChoice, named, pieces, seal, textOf, toolName } from './parts.ts'

export const openaiError = ({ message, param = null, code = null }) => ({
  error: { message, type: 'invalid_request_error', param, code },
})
export const bearer = (headers) => headers.authorization?.replace('Bearer ', '')

const isTheModels = ({ role, type }) =>
  /assistant|system|developer/.test(role) || type === 'reasoning' || type === 'function_call'

/**
 * OpenAI's Responses API, for an organisation that stores nothing. The rules are from "Encrypted
 * reasoning items" in its reasoning guide, and from its errors as quoted in openai-agents-python
 * issue 919 and home-assistant/core issue 160212.
 */
export const openai = {
  keyOf: bearer,
  error: openaiError,

  read: ({ input, tools = [] }) => ({
    system: textOf(input[0].content),
    tools: tools.map(({ name }) => name),
    last: input
      .slice(input.findLastIndex(isTheModels) + 1)
      .map(({ content, output }) => output ?? textOf(content))
      .join('\n\n'),
  }),

  enforce({ body: { model, input, tools = [], reasoning } }, issued) {
    demand(
      !(model.includes('unverified') && reasoning?.summary),
      'Your organization must be verified to generate reasoning summaries.',
      { param: 'reasoning.summary', code: 'unsupported_value' },
    )
    for (const [at, { name, parameters, strict }] of tools.entries()) {
      const refused = `Invalid schema for function '${name}'`
      const fields = { param: `tools[${at}].parameters`, code: 'invalid_function_parameters' }
      demand(toolName.test(name), `Invalid 'tools[${at}].name': string does not match pattern.`)
      demand(parameters.properties, `${refused}: object schema missing properties.`, fields)
      demand(!hasRootChoice(parameters), `${refused}: no 'oneOf' at the top level.`, fields)
      demand(
        strict === false ||
          parameters.required?.length === Object.keys(parameters.properties).length,
        `${refused}: 'required' must include every key in properties.`,
        fields,
      )
    }
    for (const [at, item] of input.entries()) {
      const { type, id, call_id } = item
      const has = (kind, items) => items.some((it) => it.type === kind && it.call_id === call_id)
      demand(
        type !== 'item_reference' && (type !== 'reasoning' || item.encrypted_content),
        `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`,
        { status: 404 },
      )
      if (type === 'reasoning') {
        const fields = { code: 'invalid_encrypted_content' }
        demand(item.encrypted_content === seal(model, id), 'It could not be verified.', fields)
        demand(
          input[at + 1] && isTheModels(input[at + 1]),
          `Item '${id}' of type 'reasoning' was provided without its required following item.`,
        )
      }
      if (type === 'function_call_output') {
        demand(has('function_call', input.slice(0, at)), `No tool call found for ${call_id}.`)
      }
      if (type !== 'function_call') continue
      demand(has('function_call_output', input.slice(at)), `No tool output found for ${call_id}.`)
      const given = issued.get(call_id)
      demand(given, `This stand-in never gave the id ${call_id}.`)
      demand(
        !given.reasoningId ||
          given.model !== model ||
          input.some((it) => it.id === given.reasoningId),
        `Item '${call_id}' of type 'function_call' was provided without its required 'reasoning' item.`,
      )
    }
  },

  caches: () => true,

  frames({ reasoning, text, calls, ending, usage }, body, issued) {
    const { model, include = [] } = body
    const reasoningId = reasoning && `rs_${randomUUID()}`
    for (const { id } of calls) issued.set(id, { model, reasoningId })
    const isEncrypted = include.includes('reasoning.encrypted_content')
    const summary = (type, fields = {}) => ({
      type: `response.reasoning_summary_${type}`,
      summary_index: 0,
      ...fields,
    })
    const items = [
      reasoning && [
        {
          ...{ type: 'reasoning', id: reasoningId },
          encrypted_content: isEncrypted ? seal(model, reasoningId) : null,
        },
        body.reasoning?.summary
          ? [
              summary('part.added'),
              ...pieces(reasoning).map((delta) => summary('text.delta', { delta })),
              summary('part.done'),
            ]
          : [],
      ],
      text && [
        { type: 'message', id: `msg_${randomUUID()}` },
        pieces(text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      ],
      ...calls.map(({ id, name, args }) => [
        { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: args },
        pieces(args).map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
      ]),
    ].filter(Boolean)
    const reason = ending === 'length' ? 'max_output_tokens' : ending
    return named([
      { type: 'response.created', response: { id: 'resp_1', created_at: 1, model } },
      ...items.flatMap(([item, events], output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...item, arguments: '' } },
        ...events.map((event) => ({ ...event, item_id: item.id, output_index })),
        { type: 'response.output_item.done', output_index, item: { ...item, status: 'completed' } },
      ]),
      {
        type: reason ? 'response.incomplete' : 'response.completed',
        response: {
          incomplete_details: reason ? { reason } : null,
          usage: {
            input_tokens: usage.input,
            input_tokens_details: { cached_tokens: usage.cached },
            output_tokens: usage.output,
          },
        },
      },
    ])
  },
}
