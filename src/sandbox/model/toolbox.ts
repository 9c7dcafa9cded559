import { tryParseJson } from '#core/base/json.ts'
import { lackingHostTool } from '#core/manifests/namespaces.ts'
import type { Tool } from '../engine/app.ts'
import type { Host } from '../engine/host.ts'
import { newCallId, type ToolCall } from '../engine/thread.ts'
import type { HostTool, Ran } from '../host-tools/host-tool.ts'
import { resolveNamespaces } from '../host-tools/namespaces.ts'
import type { Manifest } from '../plugins/plugin.ts'
import type { CallTool } from '../plugins/plugin-app.ts'
import { type Route, readRoutes } from './read-routes.ts'
import { skillTool } from './skill-tool.ts'

/** A tool that a model can call, the App's or the host's. `json` is the arguments as written. */
export type Callable = Tool & {
  names: string[]
  /** Its words are the playground's, and none of them the App's. */
  isHosts?: boolean
  run(host: Host, call: ToolCall, json: string): Promise<Ran & { routes?: Route[] }>
}

/** A failure that the log already holds. */
export class LoggedFailure extends Error {}

/** After this long the trace shows a tool as running, so that a hang has a name. */
const patienceMs = 500

function appTool(tool: Tool, callTool: CallTool): Callable {
  const { name } = tool
  return {
    ...tool,
    names: [name],
    async run({ turn, wallet, walletChainId }, call, args) {
      const callId = newCallId()
      let isStreaming = false
      const log = (result: unknown, done: boolean) => {
        if (turn.signal.aborted) return
        if (!isStreaming) {
          turn.record({ kind: 'tool', callId, call, result: done ? result : { status: 'queued' } })
          if (done) return
        }
        isStreaming = true
        turn.record({ kind: 'tool-progress', callId, name, result, done })
      }
      const slow = setTimeout(() => {
        if (!isStreaming && !turn.signal.aborted)
          turn.record({ kind: 'tool-started', callId, name })
      }, patienceMs)
      try {
        const answer = await callTool({
          ...{ name, args, callId, wallet, walletChainId },
          sessionId: turn.thread.id,
          signal: turn.signal,
          onUpdate: (json) => log(tryParseJson(json), false),
        })
        if (!answer.ok) throw new Error(answer.error)
        const whole = tryParseJson(answer.json)
        const { value, routes } = readRoutes(whole)
        log(whole, true)
        return { result: value, routes }
      } catch (error) {
        turn.signal.throwIfAborted()
        const { message } = error as Error
        log({ is_error: true, error: message }, true)
        throw new LoggedFailure(message)
      } finally {
        clearTimeout(slow)
      }
    },
  }
}

const knownWords = new WeakMap<Manifest, Set<string>>()

function wordsOf({ preamble, tools, skills }: Manifest): Set<string> {
  const texts = [
    preamble,
    ...tools.map((tool) => tool.description),
    ...skills.map(({ text }) => text),
  ]
  return new Set(texts.join(' ').match(/\w+/g))
}

/** The name that the plugin's own words use, so that the model finds what it is told to call. */
function nameFor({ names }: HostTool, words: Set<string>, { sdkVersion }: Manifest): string {
  const ofItsTime =
    /^0\.1\.1?\d$/.test(sdkVersion) && names.find((name) => name === 'commit_eip712')
  return names.find((name) => words.has(name)) ?? (ofItsTime || names[0])
}

/** What the model may call at this moment. An App's tool wins a name over the host's. */
export function openToolbox(manifest: Manifest, activeSkills: Set<string>, callTool: CallTool) {
  const withheld = manifest.skills.flatMap(({ id, tools }) => (activeSkills.has(id) ? [] : tools))
  const granted = manifest.skills.flatMap(({ id, tools }) => (activeSkills.has(id) ? tools : []))
  const own = manifest.tools.filter(
    ({ name }) => granted.includes(name) || !withheld.includes(name),
  )
  const { tools: hosted, lacking } = resolveNamespaces(manifest.namespaces)
  const words = knownWords.get(manifest) ?? wordsOf(manifest)
  knownWords.set(manifest, words)
  const tools: Callable[] = [
    ...own.map((tool) => appTool(tool, callTool)),
    ...[
      ...hosted.map((tool) => ({ ...tool, name: nameFor(tool, words, manifest), isHosts: true })),
      ...(manifest.skills.length > 0 ? [skillTool(manifest, activeSkills)] : []),
    ].filter((tool) => !own.some(({ name }) => name === tool.name)),
  ]
  return {
    tools,
    lacking,
    find: (name: string) => tools.find(({ names }) => names.includes(name)),
    whyNot(name: string): string {
      if (withheld.includes(name)) return `${name} belongs to a skill. Call activate_skills first.`
      if (lackingHostTool.test(name)) return `Aomi's host has ${name}, and the playground does not.`
      return `There is no tool named ${name}. The tools are: ${tools.map((tool) => tool.name).join(', ')}.`
    },
  }
}

export type Toolbox = ReturnType<typeof openToolbox>
