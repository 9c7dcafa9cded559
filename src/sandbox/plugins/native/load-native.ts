import { basename } from 'node:path'
import { messageOf, toPlaygroundError } from '#core/base/errors.ts'
import type { Build, BuiltFile, LoadOptions, ToolAnswer, ToolRequest } from '../plugin.ts'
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
 * Loads a `cdylib` in a child process. As on Aomi's host, all calls share one instance. One that
 * is stuck takes no more calls, and is ended once its other calls have their answers.
 * Rejects with a `PlaygroundError` that says what to do.
 */
export async function loadNative(file: BuiltFile, options: LoadOptions): Promise<Build> {
  const { env, filter, print, signal, timeoutMs, isOnlyChecked } = options
  let name = basename(file.path)
  const loadMs = Math.max(timeoutMs, shortestLoadMs)
  const instances = new Set<Instance>()
  let current: Instance | undefined
  /** New calls wait for this, so that they do not join an instance that turns out to be stuck. */
  let verdict: Promise<unknown> = Promise.resolve()

  function start(): Instance {
    const process = startProcess(file, { env, filter, print: (line) => print(`[${name}] ${line}`) })
    const opened = within(loadMs, process.ask('open'), signal).catch(async (error) => {
      await process.kill()
      if (signal.aborted) throw signal.reason
      throw explainLoadFailure(error, {
        path: file.path,
        limitMs: loadMs,
        panic: process.panics.first,
      })
    })
    const instance = { process, opened, calls: new Set() }
    instances.add(instance)
    signal.addEventListener('abort', process.kill)
    process.ended.then(() => {
      instances.delete(instance)
      signal.removeEventListener('abort', process.kill)
    })
    return instance
  }

  function retire(instance: Instance) {
    if (current === instance) current = undefined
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
      if (signal.aborted) return failed(`${name} was stopped before ${request.name} answered.`)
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

  async function call(request: ToolRequest): Promise<ToolAnswer> {
    filter.learn(Object.values(request.secrets))
    await verdict
    request.signal.throwIfAborted()
    if (signal.aborted) return { ok: false, error: `${name} has been stopped.` }
    if (!current || current.process.hasEnded()) current = start()
    return track(current.calls, run(current, request))
  }

  const calls = new Set<unknown>()
  let isClosed = false
  async function close() {
    isClosed = true
    while (calls.size > 0) await Promise.allSettled(calls)
    current = undefined
    const ending = [...instances].map(async ({ process }) => {
      await within(graceMs, process.ask('destroy')).catch(() => {})
      await process.kill()
    })
    await Promise.all(ending)
  }

  try {
    current = start()
    const manifest = readManifest(await current.opened, isOnlyChecked)
    name = manifest.name
    return {
      id: file.id,
      manifest,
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
