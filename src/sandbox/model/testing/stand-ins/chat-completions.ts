import { bearer, openaiError } from './openai.ts'
import { demand, hasRootChoice, pieces, seal, textOf, toolName } from './parts.ts'

const read = ({ messages, tools = [] }) => ({
  system: textOf(messages[0].content),
  tools: tools.map((tool) => tool.function.name),
  last: textOf(
    messages.slice(messages.findLastIndex(({ role }) => /assistant|system/.test(role)) + 1),
  ),
})

/** The rules of OpenAI's chat completions, which its imitators keep. `check` gets each earlier call. */
function enforceCalls({ messages, tools = [] }, issued, check) {
  for (const [at, { function: tool }] of tools.entries()) {
    demand(toolName.test(tool.name), `Invalid 'tools[${at}].function.name'.`)
    demand(!hasRootChoice(tool.parameters), `tools.${at}: no oneOf at the top level.`)
  }
  const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id))
  demand(new Set(ids).size === ids.length, 'Duplicate value for tool_call_id.')
  const results = messages.filter(({ role }) => role === 'tool')
  demand(results.length === ids.length, "A 'tool' message must answer a preceding tool call.")
  for (const [at, message] of messages.entries()) {
    demand(message.content || message.tool_calls || message.role === 'tool', 'Empty message.')
    for (const [place, call] of (message.tool_calls ?? []).entries()) {
      demand(
        messages[at + 1 + place]?.tool_call_id === call.id,
        "An assistant message with 'tool_calls' must be followed by a tool message for each.",
      )
      demand(JSON.parse(call.function.arguments) instanceof Object, 'Arguments are no object.')
      check(issued.get(call.id), message, call, at)
    }
  }
}

function frames({ text, calls, ending, usage }, thoughts, extras) {
  const chunk = (choices, fields?) => ({ id: 'chatcmpl-1', created: 1, choices, ...fields })
  const delta = (delta, finish_reason = null) => chunk([{ index: 0, delta, finish_reason }])
  const counts = {
    ...{ prompt_tokens: usage.input, completion_tokens: usage.output },
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached },
  }
  return [
    delta({ role: 'assistant', content: '' }),
    ...thoughts.map((thought) => delta(thought)),
    ...pieces(text).map((content) => delta({ content })),
    ...calls.flatMap(({ id, name, args }, index) => [
      delta({
        tool_calls: [
          { index, id, type: 'function', function: { name, arguments: '' }, ...extras.call?.(id) },
        ],
      }),
      ...pieces(args).map((part) =>
        delta({ tool_calls: [{ index, function: { arguments: part } }] }),
      ),
    ]),
    delta({}, ending ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
    ...(extras.usage ? [chunk([], { usage: { ...counts, ...extras.usage } })] : []),
  ]
    .map((each) => `data: ${JSON.stringify(each)}\n\n`)
    .concat('data: [DONE]\n\n')
}

/** A model whose name has `groq` in it uses the other field, and one with `gemini` signs its calls. */
const reasoningField = (model) => (model.includes('groq') ? 'reasoning' : 'reasoning_content')

/**
 * Any server with OpenAI's chat completions, with each strict one's rule: DeepSeek wants its
 * reasoning back, Groq refuses a field that it does not know, Gemini wants its signatures, and
 * OpenAI's own newer models take no tools here (openai/openai-openapi issue 541).
 */
export const compatible = {
  keyOf: bearer,
  error: openaiError,
  read,
  enforce({ body }, issued) {
    const { model, messages } = body
    demand(
      !(body.tools && /^gpt-(5\.[4-9]|[6-9])/.test(model)),
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions.`,
    )
    const field = reasoningField(model)
    demand(
      field === 'reasoning_content' || !messages.some((message) => message.reasoning_content),
      "property 'reasoning_content' is unsupported",
    )
    enforceCalls(body, issued, (given, message, { id, extra_content }) => {
      demand(
        !given?.reasoning || message[field] === given.reasoning,
        `The \`${field}\` in the thinking mode must be passed back to the API.`,
      )
      demand(
        !model.includes('gemini') || extra_content?.google.thought_signature === seal(id),
        'Function call is missing a thought_signature in functionCall parts.',
      )
    })
  },
  caches: () => true,
  frames(reply, { model, stream_options }, issued) {
    const { reasoning, calls } = reply
    for (const { id } of calls) issued.set(id, { reasoning })
    const signed = (id) => ({ extra_content: { google: { thought_signature: seal(id) } } })
    return frames(
      reply,
      pieces(reasoning).map((part) => ({ [reasoningField(model)]: part })),
      // It counts tokens only when asked to.
      {
        usage: stream_options?.include_usage && {},
        call: model.includes('gemini') ? signed : undefined,
      },
    )
  },
}

const settingOf = ({ model, messages, tools }) => seal(model, textOf(messages[0].content), tools)

/**
 * OpenRouter, in front of Claude. By openrouter.ai/docs, "Prompt Caching", Anthropic's models cache
 * only when asked. Reasoning must come back whole in `reasoning_details`, under Anthropic's rule
 * that it holds for one system prompt and set of tools. A maker's error comes under `metadata.raw`.
 */
export const openrouter = {
  keyOf: bearer,
  error: ({ message, status }) => ({
    error:
      status === 404
        ? { code: status, message }
        : { code: status, message: 'Provider returned error', metadata: { raw: message } },
  }),
  read,
  enforce({ body }, issued) {
    const setting = settingOf(body)
    for (const { text, signature } of body.messages.flatMap((it) => it.reasoning_details ?? [])) {
      demand(signature === seal(text, setting), 'Invalid `signature` in `thinking` block.')
    }
    enforceCalls(body, issued, (given, { reasoning_details }, { id }) => {
      demand(given, `This stand-in never gave the id ${id}.`)
      demand(
        !given.reasoning ||
          given.setting !== setting ||
          reasoning_details?.[0]?.text === given.reasoning,
        'Reasoning details must be preserved in each request.',
      )
    })
  },
  caches: ({ cache_control }) => cache_control?.type === 'ephemeral',
  frames(reply, body, issued) {
    const { reasoning, calls, cost } = reply
    const setting = settingOf(body)
    for (const { id } of calls) issued.set(id, { reasoning, setting })
    const detail = (fields) => ({
      reasoning_details: [{ type: 'reasoning.text', format: 'anthropic-claude-v1', ...fields }],
    })
    const thoughts = [
      ...pieces(reasoning).map((text) => detail({ text })),
      ...(reasoning ? [detail({ signature: seal(reasoning, setting) })] : []),
    ]
    return frames(reply, thoughts, { usage: { cost } })
  },
}
