import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import type { Readable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { sleep } from '#core/base/sleep.ts'
import type { BuiltFile, LoadOptions } from '../plugin.ts'
import { killGroup, ownGroup } from '../process-group.ts'
import { readLines } from '../read-lines.ts'
import { Panics } from './panics.ts'

type Method = 'open' | 'start' | 'poll' | 'cancel' | 'destroy'
type Reply = { id: number; text: string | null; error?: { message: string; fault?: string } }

export const largestAnswerMb = 10
const mostHeldLines = 1000

/** `fault` is `ended` once the process is gone, `size` past the limit, or the step of loading that failed. */
export class ProcessError extends Error {
  readonly fault: string | undefined
  constructor(message: string, fault: string | undefined) {
    super(message)
    this.fault = fault
  }
}

export type PluginProcess = ReturnType<typeof startProcess>

/**
 * Starts a process with a copy of the library, which is removed when either side ends. This is the
 * one way out for a plugin's text, and so the one place where its secrets are redacted.
 */
export function startProcess(
  file: BuiltFile,
  { env, filter, print }: Pick<LoadOptions, 'env' | 'filter' | 'print'>,
) {
  const folder = mkdtempSync(join(tmpdir(), 'aomi-plugin-'))
  const copy = join(folder, basename(file.path))
  const script = fileURLToPath(new URL('./plugin-process.js', import.meta.url))
  const child = spawn(process.execPath, [script, copy, String(largestAnswerMb * 1e6)], {
    ...ownGroup,
    // Each synchronous tool under way holds one thread of this pool.
    env: { ...env, UV_THREADPOOL_SIZE: '64' },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    serialization: 'advanced',
  })
  const panics = new Panics()
  /** Output waits for the manifest, which says what is secret. */
  let held: (() => void)[] | undefined = []
  function release() {
    for (const pass of held ?? []) pass()
    held = undefined
  }
  for (const output of [child.stdout, child.stderr]) {
    readLines(output as Readable, (raw) => {
      const pass = () => {
        const line = filter.output(raw)
        if (output === child.stderr) panics.read(line)
        print(line)
      }
      if (!held) pass()
      else if (held.push(pass) > mostHeldLines) {
        held.splice(0, 2, () => print('Its earlier lines are left out, as there were too many.'))
      }
    })
  }
  const copied = writeFile(copy, file.bytes)

  const waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>()
  let lastId = 0
  let ending: Reply['error']
  child.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply))

  const closed = new Promise((resolve) => child.on('close', resolve))
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message))
    child.on('exit', (status, signal) => resolve(signal ?? `exit status ${status}`))
  }).then(async (message) => {
    ending = { message, fault: 'ended' }
    killGroup(child)
    // Its last words come first, unless something that it started holds the pipes open.
    const drained = new AbortController()
    closed.then(() => drained.abort())
    await Promise.allSettled([sleep(200, drained.signal), copied])
    release()
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    for (const settle of waiting.values()) settle({ text: null, error: ending })
  })

  return {
    ended,
    panics,
    hasEnded: () => ending !== undefined,
    /** Calls one of the plugin's symbols. */
    async ask(method: Method, ...args: (string | bigint | number)[]): Promise<string | null> {
      await copied
      if (ending) throw new ProcessError(ending.message, ending.fault)
      const id = ++lastId
      const { text, error } = await new Promise<Omit<Reply, 'id'>>((resolve) => {
        waiting.set(id, resolve)
        // A send fails only when the process has ended, which settles every call.
        child.send({ id, method, args }, () => {})
      })
      waiting.delete(id)
      if (error) throw new ProcessError(filter.output(error.message), error.fault)
      if (method !== 'open') return text && filter.answer(text)
      const manifest = text && filter.manifest(text)
      release()
      return manifest
    },
    kill() {
      if (!ending) killGroup(child)
      return ended
    },
  }
}
