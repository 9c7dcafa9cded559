// The process that a native plugin runs in. It only passes strings to the plugin's C symbols and
// back. Plain JavaScript, so that Node runs this one file from the sources and from the package.
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'

const [library, largestAnswer] = process.argv.slice(2)

// However the parent ends, its channel closes. `process.exit` would wait for a stuck tool.
function end() {
  try {
    rmSync(dirname(library), { recursive: true, force: true })
  } finally {
    process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL')
  }
}
process.on('disconnect', end)
if (!process.connected) end()

/** Runs a step of loading, and names it in its failure. */
async function step(fault, run) {
  try {
    return await run()
  } catch (error) {
    throw Object.assign(error, { fault })
  }
}

// Begun at once, so that a spare process has it ready. `open` reports a failure.
const importing = step('koffi', () => import('koffi'))
importing.catch(() => {})

const methods = {
  async open(changes) {
    const { default: koffi } = await importing
    for (const [name, value] of Object.entries(JSON.parse(changes))) {
      if (value === null) delete process.env[name]
      else process.env[name] = value
    }
    // Calls run on koffi's stacks, and its default is too small for TLS in a debug build.
    koffi.config({ async_stack_size: 8 * 1024 * 1024, max_async_calls: 4096 })
    const plugin = await step('library', () => koffi.load(library))
    const find = (name, ...types) => step(name, () => plugin.func(name, ...types))
    // Off the main thread, which has to stay free to see the parent go.
    const bind = async (...signature) => promisify((await find(...signature)).async)

    // SDKs up to 5.1.2 have no such symbol, and speak version 1.
    const readVersion = await bind('aomi_ffi_version', 'uint32', []).catch(() => () => 1)
    const ffiVersion = await readVersion()
    if (ffiVersion !== 1) throw Object.assign(new Error(ffiVersion), { fault: 'ffi' })

    const create = await bind('aomi_create', 'void *', [])
    const owned = koffi.disposable(
      'Owned',
      'str',
      await find('aomi_free_string', 'void', ['void *']),
    )
    const symbols = {
      manifest: await bind('aomi_manifest', owned, ['void *']),
      start: await bind('aomi_async_tool_start', owned, ['void *', 'str', 'str', 'str']),
      poll: await bind('aomi_dyn_exec_poll', owned, ['void *', 'uint64']),
      cancel: await bind('aomi_dyn_exec_cancel', owned, ['void *', 'uint64']),
      destroy: await bind('aomi_destroy', 'void', ['void *']),
    }
    const instance = await create()
    if (!instance) throw Object.assign(new Error('aomi_create gave null.'), { fault: 'create' })
    for (const [name, symbol] of Object.entries(symbols)) {
      methods[name] = (...args) => symbol(instance, ...args)
    }
    return methods.manifest()
  },
}

process.on('message', async ({ id, method, args }) => {
  const reply = await methods[method](...args).then(
    (text) =>
      text && Buffer.byteLength(text) > Number(largestAnswer)
        ? { id, error: { message: 'The answer is too large.', fault: 'size' } }
        : { id, text: text ?? null },
    ({ message, fault }) => ({ id, error: { message, fault } }),
  )
  process.send(reply, (error) => error && end())
})
