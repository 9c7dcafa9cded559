import { afterAll, beforeAll } from 'vitest'
import { tool } from '../../engine/tool.ts'
import { pluginApp } from '../../plugins/plugin-app.ts'
import { startSandbox } from '../../start-sandbox.ts'
import { visit } from '../../testing/visitor.ts'
import { startModelServer } from './model-server.ts'

export const modelKey = 'sk-test-0123456789'

/** Its one tool answers with its own arguments, so a test's model decides what the App returns. */
function echoPlugin(name, fields) {
  const manifest = {
    ...{ name, version: '1.0.0', sdkVersion: '6.0.1', preamble: 'Echo.', text: '{}' },
    ...{ namespaces: ['evm-core'], secrets: [], skills: [] },
    tools: [tool('echo', 'Echoes.'), tool('wait', 'Waits.'), tool('stream', 'Streams.')],
    ...fields,
  }
  async function call({ name, args, signal, onUpdate }) {
    if (name === 'wait') await new Promise((_, reject) => signal.addEventListener('abort', reject))
    if (name === 'stream') onUpdate('{"done":1}')
    return { ok: true, json: args }
  }
  return { build: { id: name, manifest, call }, status: { state: 'loaded' }, subscribe() {} }
}

/** One sandbox for the file, with an App for each entry of `apps`, all driven by one loopback model. */
export function ownAppsForFile(apps, options = {}) {
  const world = { sandbox: undefined, model: undefined, replies: [] }
  const named = Object.values(apps).flatMap(({ models = [] }) => models)
  const listed = [...new Set(['one', 'two', ...named])].filter((name) => !name.includes('retired'))
  beforeAll(async () => {
    world.model = await startModelServer((request) => {
      const reply = world.replies.shift() ?? { text: 'Done.' }
      return typeof reply === 'function' ? reply(request) : reply
    }, listed)
    const own = Object.entries(apps).map(([name, settings]) => {
      const {
        kind = 'compatible',
        models = ['one', 'two'],
        timeoutSeconds = 60,
        ...fields
      } = settings
      const provider = {
        ...{
          kind,
          models,
          timeoutSeconds,
          title: 'Provider',
          key: modelKey,
          keyVariable: 'THE_KEY',
        },
        url: kind === 'openrouter' ? world.model.openRouterUrl : world.model.url,
      }
      const app = pluginApp(echoPlugin(name, fields), {
        provider,
        maxSteps: 8,
        env: {},
      })
      const { reply } = app
      app.reply = (host, prompt) => {
        world.thread = host.turn.thread
        return reply(host, prompt)
      }
      return app
    })
    world.sandbox = await startSandbox({ own, ...options })
  })
  afterAll(async () => {
    await world.sandbox.stop()
    world.model.stop()
  })

  /** A new thread, in which the model gives these replies in order, and then says "Done." */
  return async (app, ...replies) => {
    const { sandbox, model } = world
    world.replies = replies
    world.thread = undefined
    model.requests.length = 0
    model.refusals.length = 0
    return {
      ...(await visit(sandbox, app)),
      info: sandbox.info,
      contracts: sandbox.contracts,
      requests: model.requests,
      refusals: model.refusals,
      modelSteps: () => world.thread?.modelSteps ?? [],
      replies,
    }
  }
}

export const call = (name, args = {}) => ({ calls: [{ name, args }] })
