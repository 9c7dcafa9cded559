import { demand, hasRootChoice, named, pieces, seal, textOf, toolName } from './parts.ts'

const withoutCacheMarks = (value) =>
  JSON.stringify(value, (key, part) => (key === 'cache_control' ? undefined : part))

/** All that comes before a thinking block, apart from other thinking, which may be left out. */
const prefixOf = ({ system, tools }, messages) =>
  withoutCacheMarks([
    system,
    tools,
    messages.flatMap(({ content }) => content.filter(({ type }) => type !== 'thinking')),
  ])

/**
 * Anthropic's Messages API. The rules are from platform.claude.com/docs/build-with-claude: the page
 * "preserved-thinking" for signatures, and the API's own error messages for the rest.
 */
export const anthropic = {
  keyOf: (headers) => headers['x-api-key'],
  error: ({ message, status }) => ({
    type: 'error',
    error: { type: status === 404 ? 'not_found_error' : 'invalid_request_error', message },
  }),

  read: ({ system, tools = [], messages }) => ({
    system: textOf(system),
    tools: tools.map(({ name }) => name),
    last: textOf(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)),
  }),

  enforce({ body, headers }, issued) {
    const { messages, tools = [], thinking } = body
    demand(headers['anthropic-version'], 'anthropic-version: header is required')
    demand(body.max_tokens > 0, 'max_tokens: Field required')
    // Adaptive thinking came with version 4.6.
    const isOld = /-4-[0-5]/.test(body.model)
    demand(!(isOld && thinking), 'adaptive thinking is not supported on this model')
    const marks = JSON.stringify(body).match(/"cache_control"/g) ?? []
    demand(marks.length <= 4, 'A maximum of 4 blocks with cache_control may be provided')
    for (const [at, { name, input_schema: schema }] of tools.entries()) {
      demand(toolName.test(name), `tools.${at}.custom.name: String should match pattern`)
      demand(schema.type === 'object', `tools.${at}.custom.input_schema.type: Field required`)
      demand(
        !hasRootChoice(schema),
        `tools.${at}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`,
      )
    }
    demand(messages.at(-1).role === 'user', 'The conversation must end with a user message')
    for (const [at, { content }] of messages.entries()) {
      const where = `messages.${at}`
      const of = (blocks, kind) => (blocks ?? []).filter(({ type }) => type === kind)
      demand(content.length > 0, `${where}: all messages must have non-empty content`)
      demand(
        of(content, 'text').every(({ text }) => text.trim()),
        `${where}: text content blocks must be non-empty`,
      )
      const asked = of(messages[at - 1]?.content, 'tool_use').map(({ id }) => id)
      demand(
        `${content.slice(0, asked.length).map((block) => block.tool_use_id)}` === `${asked}` &&
          of(content, 'tool_result').length === asked.length,
        `${where}: tool_use ids were found without tool_result blocks immediately after`,
      )
      const prefix = prefixOf(body, messages.slice(0, at))
      for (const block of of(content, 'thinking')) {
        demand(
          block.signature === seal(block.thinking, prefix),
          `${where}: Invalid signature in thinking block. The block is bound to a different conversation.`,
        )
      }
      for (const { id, input } of of(content, 'tool_use')) {
        demand(input instanceof Object, `${where}: tool_use.input: Input should be an object`)
        const given = issued.get(id)
        demand(given, `${where}: this stand-in never gave the id ${id}`)
        // Thinking may go only where it no longer holds.
        demand(
          !given.reasoning || of(content, 'thinking').length > 0 || given.prefix !== prefix,
          `${where}: thinking blocks cannot be modified or removed`,
        )
      }
    }
  },

  /** Nothing is cached unless the request asks. */
  caches: ({ cache_control }) => cache_control?.type === 'ephemeral',

  frames({ reasoning, text, calls, ending, usage }, body, issued) {
    const prefix = prefixOf(body, body.messages)
    // Its thinking is signed and empty unless a summary is asked for.
    const shown = body.thinking?.display === 'summarized' ? reasoning : ''
    for (const { id } of calls) issued.set(id, { reasoning, prefix })
    const blocks = [
      reasoning && [
        { type: 'thinking', thinking: '' },
        [
          ...pieces(shown).map((thinking) => ({ type: 'thinking_delta', thinking })),
          { type: 'signature_delta', signature: seal(shown, prefix) },
        ],
      ],
      text && [
        { type: 'text', text: '' },
        pieces(text).map((text) => ({ type: 'text_delta', text })),
      ],
      ...calls.map(({ id, name, args }) => [
        { type: 'tool_use', id, name, input: {} },
        pieces(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ]),
    ].filter(Boolean)
    const counts = {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
      output_tokens: usage.output,
    }
    const reasons = { length: 'max_tokens', content_filter: 'refusal' }
    const stop_reason = reasons[ending] ?? (calls.length > 0 ? 'tool_use' : 'end_turn')
    return named([
      {
        type: 'message_start',
        message: { id: 'msg_1', role: 'assistant', content: [], model: body.model, usage: counts },
      },
      ...blocks.flatMap(([content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason }, usage: counts },
      { type: 'message_stop' },
    ])
  },
}
