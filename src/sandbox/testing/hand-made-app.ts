import { once } from 'node:events'

const topical = { type: 'object', properties: { topic: { type: 'string' } } }
const toolNamed = (name, parameters = { type: 'object' }) => ({
  name,
  description: name,
  parameters,
})

/** A builder's App with no plugin behind it, for what stands between one and its user. */
export function handMadeApp() {
  const calls = []
  const tools = [
    ...['echo', 'fail', 'hang', 'plan'].map((name) => toolNamed(name)),
    toolNamed('topical', topical),
  ]
  const manifest = {
    version: '0.1.0',
    sdkVersion: '3.0.0',
    preamble: 'Be brief.',
    namespaces: [],
    text: '{}',
  }
  const plan = { __aomi_tool_value: {}, __aomi_tool_routes: [{ tool: 'stage_tx', bind_as: 'tip' }] }

  async function runTool(call) {
    calls.push(call)
    if (call.name === 'hang') throw await once(call.signal, 'abort').then(() => call.signal.reason)
    if (call.name === 'fail')
      return { ok: false, error: `It broke. ${'Badly. '.repeat(100)}`.trim() }
    return { ok: true, json: call.name === 'plan' ? JSON.stringify(plan) : call.args }
  }

  return {
    calls,
    name: 'mine',
    label: 'Mine',
    summary: '',
    starters: [],
    features: [],
    tools,
    secrets: [{ name: 'VENDOR_KEY', description: '', required: true }],
    reply: async () => 'Hello.',
    own: {
      plugin: { build: { id: 'first', manifest }, status: { state: 'loaded' } },
      secrets: new Map(),
      models: ['small', 'large'],
      cannotChat: undefined,
      runTool,
    },
  }
}
