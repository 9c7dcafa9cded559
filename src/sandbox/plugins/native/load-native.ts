import { basename } from 'node:path'
import { messageOf, toPlaygroundError } from '#core/base/errors.ts'
import type {
  Build,
  BuiltFile,
  LoadOptions,
  Manifest,
  PluginRun,
  ToolAnswer,
  ToolRequest,
} from '../plugin.ts'
import { readManifest } from '../read-manifest.ts'
import { explainLoadFailure } from './explain-load-failure.ts'
import { runTool } from './run-tool.ts'
import { largestAnswerMb, type PluginProcess, ProcessError, startProcess } from './start-process.ts'
import { TimeoutError, within } from './within.ts'

/** How long a stopped tool, or a closing plugin, gets to finish before its process is ended. */
const graceMs = 500
/** A busy machine is slow to start a process, however quick the tools must be. */
const shortestLoadMs = 5000

type Instance = { process: PluginProcess; opened: Promise<string | null>; calls: Set<unknown> }

/**
 * Loads a `cdylib` in a child process. As on Aomi's host, all calls share one instance, but for
 * a journey's run, which has its own. One that is stuck takes no more calls, and is ended once its
 * other calls have their answers.
 * Rejects with a `PlaygroundError` that says what to do.
 */
export async function loadNative(file: BuiltFile, options: LoadOptions): Promise<Build> {
  const { env, filter, print, signal, timeoutMs, isOnlyChecked } = options
  let name = basename(file.path)
  let slots: Manifest['secrets'] = []
  const loadMs = Math.max(timeoutMs, shortestLoadMs)
  const processes = new Set<PluginProcess>()
  const current = new Map<PluginRun | undefined, Instance>()
  /** Started ahead for the next run. None of the plugin's code has run in it. */
  let spare: PluginProcess | undefined
  let runsSeen = 0
  let isClosed = false
  /** New calls wait for this, so that they do not join an instance that turns out to be stuck. */
  let verdict: Promise<unknown> = Promise.resolve()

  function spawn(): PluginProcess {
    const process = startProcess(file, { env, filter, print: (line) => print(`[${name}] ${line}`) })
    processes.add(process)
    signal.addEventListener('abort', process.kill)
    process.ended.then(() => {
      processes.delete(process)
      signal.removeEventListener('abort', process.kill)
    })
    return process
  }

  function start(owner?: PluginRun): Instance {
    const process = spare && !spare.hasEnded() ? spare : spawn()
    spare = undefined
    const opening = process.ask('open', JSON.stringify(owner?.env ?? {}))
    const opened = within(loadMs, opening, signal).catch(async (error) => {
      await process.kill()
      if (signal.aborted) throw signal.reason
      throw explainLoadFailure(error, {
        path: file.path,
        limitMs: loadMs,
        panic: process.panics.first,
      })
    })
    const instance = { process, opened, calls: new Set() }
    current.set(owner, instance)
    owner?.over.addEventListener('abort', process.kill)
    process.ended.then(() => forget(instance))
    // One run is no sign of another, and a second is.
    if (owner && ++runsSeen > 1 && !isClosed) spare = spawn()
    return instance
  }

  function forget(instance: Instance) {
    for (const [owner, its] of current) if (its === instance) current.delete(owner)
  }

  function retire(instance: Instance) {
    forget(instance)
    Promise.allSettled(instance.calls).then(instance.process.kill)
  }

  async function run(instance: Instance, request: ToolRequest): Promise<ToolAnswer> {
    const panics = instance.process.panics.watch()
    const failed = (sentence: string) => {
      const panic = panics.claim()
      return { ok: false as const, error: panic ? `${sentence} It had ${panic}` : sentence }
    }
    const restart = 'The App starts afresh for the next call.'
    try {
      await within(2 * loadMs, instance.opened, request.signal)
      return await runTool(instance.process, request, {
        timeoutMs,
        panics,
        onAbandon(released) {
          const judged = within(graceMs, released).catch(() => retire(instance))
          verdict = verdict.then(() => judged)
        },
      })
    } catch (error) {
      request.signal.throwIfAborted()
      if (signal.aborted || request.run?.over.aborted) {
        return failed(`${name} was stopped before ${request.name} answered.`)
      }
      if (error instanceof TimeoutError) {
        retire(instance)
        return failed(`${request.name} gave no answer within ${timeoutMs / 1000} s. ${restart}`)
      }
      if (error instanceof ProcessError && error.fault === 'ended') {
        return failed(`${name} crashed (${error.message}) while ${request.name} ran. ${restart}`)
      }
      if (error instanceof ProcessError && error.fault === 'size') {
        return failed(
          `${request.name} gave more than ${largestAnswerMb} MB, which is the limit for one call. Have it return less, such as one page of rows.`,
        )
      }
      return failed(`${request.name} could not run. ${messageOf(error)}`)
    } finally {
      panics.end()
    }
  }

  /** An App looks in its slots before its environment, and a vendor's URL may be a slot. */
  function withRunsSlots(request: ToolRequest): ToolRequest {
    const set = slots.flatMap(({ name }) => {
      const value = request.run?.env[name]
      return value ? [[name, value]] : []
    })
    return { ...request, secrets: { ...request.secrets, ...Object.fromEntries(set) } }
  }

  async function call(request: ToolRequest): Promise<ToolAnswer> {
    filter.learn(Object.values(request.secrets))
    await verdict
    request.signal.throwIfAborted()
    if (signal.aborted || request.run?.over.aborted) {
      return { ok: false, error: `${name} has been stopped.` }
    }
    const known = current.get(request.run)
    const instance = known && !known.process.hasEnded() ? known : start(request.run)
    return track(instance.calls, run(instance, withRunsSlots(request)))
  }

  const calls = new Set<unknown>()
  async function close() {
    isClosed = true
    while (calls.size > 0) await Promise.allSettled(calls)
    const unopened = spare
    spare = undefined
    current.clear()
    const ending = [...processes].map(async (process) => {
      if (process !== unopened) await within(graceMs, process.ask('destroy')).catch(() => {})
      await process.kill()
    })
    await Promise.all(ending)
  }

  try {
    const manifest = readManifest(await start().opened, isOnlyChecked)
    name = manifest.name
    slots = manifest.secrets
    return {
      id: file.id,
      manifest,
      spells: (text) =>
        Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length).includes(text),
      close,
      // A turn that began before a reload may still call this build.
      call: (request) => track(calls, call(request)).finally(() => isClosed && void close()),
    }
  } catch (error) {
    await close()
    throw signal.aborted ? signal.reason : toPlaygroundError(error)
  }
}

function track<T>(underWay: Set<unknown>, work: Promise<T>): Promise<T> {
  underWay.add(work)
  return work.finally(() => underWay.delete(work))
}
