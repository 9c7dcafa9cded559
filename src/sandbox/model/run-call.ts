import { messageOf } from '#core/base/errors.ts'
import { fieldsOf } from '#core/base/fields-of.ts'
import { shorten } from '#core/base/format.ts'
import { asText, stringifyJson, tryParseJson } from '#core/base/json.ts'
import type { Host } from '../engine/host.ts'
import { supersededCalls } from '../host-tools/failed-calls.ts'
import { commitTool, namedIds, simulateTool } from '../host-tools/transaction-tools.ts'
import { notFromHost } from './host-news.ts'
import type { Route } from './read-routes.ts'
import type { Plan, RoutePlans } from './route-plans.ts'
import { LoggedFailure, type Toolbox } from './toolbox.ts'

export type Workbench = {
  host: Host
  toolbox: Toolbox
  plans: RoutePlans
  /** The last id that was staged before this turn. */
  stagedAfter: number
}

type Enforced = Pick<Route, 'tool' | 'args'>

const takesIds = (name: string) =>
  [simulateTool, commitTool].some(({ names }) => names.includes(name))

/** Aomi's host trims results too. One of megabytes would end the thread for any model. */
const maxResultLength = 60_000

function readCallArguments(json: string): Record<string, unknown> {
  const args = tryParseJson(json)
  if (args instanceof Object && !Array.isArray(args)) return fieldsOf(args)
  throw new Error(`The arguments are not a JSON object: ${shorten(json, 200)}`)
}

/** Runs and logs one call. Whatever goes wrong is that call's result, and the turn goes on. */
async function attempt(bench: Workbench, name: string, json: string) {
  const { host, toolbox, plans } = bench
  const call = { name, label: name, args: fieldsOf(tryParseJson(json)) }
  try {
    const tool = toolbox.find(name)
    if (!tool) throw new Error(toolbox.whyNot(name))
    const ran = await tool.run(host, { ...call, args: readCallArguments(json) }, json)
    plans.add(name, ran.routes ?? [], bench.stagedAfter)
    return { value: ran.result, ...ran, hasRun: true }
  } catch (error) {
    host.turn.signal.throwIfAborted()
    const result = { is_error: true, error: messageOf(error) }
    if (!(error instanceof LoggedFailure)) await host.tool(call, () => result)
    return { result, value: undefined, failed: true, stagedId: undefined, hasRun: false }
  }
}

/** Discards what failed before, and has now been staged anew, so that it is neither sent nor left waiting. */
async function discardFailed({ host, plans }: Workbench, plan: Plan): Promise<void> {
  const superseded = supersededCalls(host)
  const calls = host.staged().filter((call) => {
    const owner = plans.ownerOf(call.id)
    const hasFailed = owner
      ? owner.hasFailed && owner.source === plan.source
      : superseded.includes(call)
    return hasFailed && owner !== plan
  })
  const { discarded } = await host.discard({ calls })
  if (discarded.length === 0) return
  plans.report(`The host discarded the staged ids [${discarded}], whose simulation had failed.`)
}

/** A plan works on what its steps staged, with what the model staged by itself in that turn. */
function withStagedIds({ host, plans }: Workbench, plan: Plan, { tool, args }: Enforced) {
  if (!takesIds(tool) || namedIds({ name: tool, label: tool, args }).length > 0) return args
  const free = host
    .staged()
    .map(({ id }) => id)
    .filter((id) => (plans.ownerOf(id) ?? plan) === plan)
  const own = free.filter((id) => id > plan.stagedAfter)
  // An empty list would mean all that is staged, which here is other plans' alone.
  if (free.length === 0 && host.staged().length > 0) return undefined
  return { ...args, tx_ids: own.length > 0 ? own : free }
}

/** The steps that the host takes by itself. */
async function enforce(bench: Workbench, plan: Plan, { enforcement }: Route): Promise<void> {
  const { plans } = bench
  if (!enforcement) return
  if (enforcement.steps.some(({ tool }) => takesIds(tool))) await discardFailed(bench, plan)
  for (const step of enforcement.steps) {
    const { tool, bind_as } = step
    const args = withStagedIds(bench, plan, step)
    if (!args) return plans.report(`The host did not call ${tool}: this route staged nothing.`)
    const ran = await attempt(bench, tool, stringifyJson(args))
    const result = forModel(bench, tool, ran.result)
    plans.report(`The host then called ${tool} itself, so do not repeat it. Its result: ${result}`)
    if ('awaits' in ran && ran.awaits) plans.report(walletAsked)
    if (!ran.failed) plans.bind(plan, bind_as, ran)
    else if (enforcement.on_failure === 'stop') {
      plan.hasFailed = true
      return plans.report('That failed, so it stopped.')
    }
  }
}

/** Without this, a small model goes on simulating and committing until its steps run out. */
const walletAsked =
  'The wallet answers in a later turn. Unless another step is due, call no tool now: tell the user in a plain sentence that the request is waiting for them.'

function forModel({ host, plans }: Workbench, name: string, result: unknown): string {
  const text = asText(result)
  if (text.length > maxResultLength) {
    const shown = `only the first ${maxResultLength.toLocaleString('en-US')} characters of the result of ${name}`
    host.turn.record({ kind: 'notice', text: `The model saw ${shown}.` })
    plans.report(`You have ${shown}.`)
  }
  return notFromHost(text.slice(0, maxResultLength).replace(/\p{Cs}$/u, ''))
}

/**
 * Carries out a call of the model's, with whatever a route attaches to it. Resolves to the tool's
 * own result. The rest waits in `hostNews`.
 */
export async function runCall(bench: Workbench, { name, args }: { name: string; args: string }) {
  const { host, toolbox, plans } = bench
  // The next turn must not hear of a stopped one's steps as if they were still wanted.
  host.turn.signal.addEventListener('abort', plans.dropDue)
  const json = args.trim() || '{}'
  const tool = toolbox.find(name)
  const step = plans.match((other) => toolbox.find(other) === tool, fieldsOf(tryParseJson(json)))
  const ran = await attempt(bench, name, json)
  if (step && ran.hasRun) {
    plans.take(step.plan, step.route, ran.stagedId)
    if (!ran.failed) plans.bind(step.plan, step.route.bind_as, ran)
    await enforce(bench, step.plan, step.route)
  }
  return forModel(bench, name, ran.result)
}
