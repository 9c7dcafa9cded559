import { spawn } from 'node:child_process'
import { chmodSync, copyFileSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { basename } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { faultsCrate, needsCargo, tipJarCrate } from './testing/crates.ts'
import { buildFaults, isRunning, open, scratch } from './testing/open.ts'

const refusal = (path, options = {}) =>
  open(path, options).then(
    () => 'loaded',
    ({ message, hint, detail }) => `${message} ${hint} ${detail}`,
  )
const soon = (read) => expect.poll(read, { timeout: 20_000 })
const crate = (name, rest = '') => `[package]\nname = "${name}"\nedition = "2021"\n${rest}`
const cdylib = '[lib]\ncrate-type = ["cdylib"]\n'

test.for([
  ['absent', /^There is nothing at .*absent\. Give --plugin your crate's folder/],
  ['empty', /has no Cargo\.toml/],
  ['sdk8', /WebAssembly package of SDK 8/],
  ['app.wasm', /WebAssembly package of SDK 8/],
  ['text.so', /^text\.so is not a library that this machine .* can load/],
])('%s is refused with what to do', async ([path, sentence]) => {
  const { at } = scratch({
    'empty/README.md': '',
    'sdk8/aomi.toml': '\uFEFF[package]\r\nname = "new"',
    'app.wasm': '',
    'text.so': 'Not a library',
  })
  expect(await refusal(at(path))).toMatch(sentence)
})

test('without cargo, a crate is refused with where to get it', async () => {
  expect(await refusal(faultsCrate, { env: { PATH: faultsCrate } })).toMatch(/needs cargo.*rustup/)
})

describe.runIf(needsCargo())('with cargo', { timeout: 90_000 }, () => {
  test.for([
    ['.', '', '', /is a workspace.*members: .*app\./],
    ['app', '', '', /not a cdylib.*crate-type/],
    ['app', '[lib', '', /does not build.*Cargo\.toml/s],
    ['app', cdylib, 'fn a() -> u8 { "" }', /does not build.*mismatched types/s],
    ['app', cdylib, '', /lacks the symbol aomi_create.*dyn_aomi_app!/],
    ['app', cdylib, '#[no_mangle] fn aomi_ffi_version() -> u32 { 2 }', /speaks version 2/],
  ])('refuses %s with %j and %j', async ([path, toml, source, sentence]) => {
    const { at, env } = scratch({
      'Cargo.toml': '[workspace]\nmembers = ["app"]',
      'app/Cargo.toml': crate('app', toml),
      'app/src/lib.rs': source,
    })
    expect(await refusal(at(path), { env })).toMatch(sentence)
  })

  test.runIf(process.platform === 'linux')(
    'refuses a library of another architecture',
    async () => {
      const bytes = readFileSync(await buildFaults())
      const [machineField, riscV] = [18, 243]
      bytes.writeUInt16LE(riscV, machineField)
      const { at } = scratch({ 'app.so': bytes })
      expect(await refusal(at('app.so'))).toMatch(/^app\.so is built for another architecture/)
    },
  )

  test('the example routes a tip of the exact amount', { timeout: 300_000 }, async () => {
    const { call, value } = await open(tipJarCrate)
    const bill = '{"total_eth":"100","people":4,"tip_percent":20}'
    expect(await value('split_bill', { args: bill })).toEqual({ total_eth: '120', share_eth: '30' })
    const to = `0x${'5'.repeat(40)}`
    const tip = (amount_eth) => ({ args: JSON.stringify({ to, amount_eth }) })
    expect((await value('send_tip', tip('1.000000000000000001'))).__aomi_tool_routes).toMatchObject(
      [
        { tool: 'stage_tx', args: { to, value: '1000000000000000001' } },
        { tool: 'tip_receipt', trigger: { alias: 'transaction_hash' } },
      ],
    )
    for (const amount of ['', '0', '-1', '1,5', '0.0000000000000000001']) {
      expect((await call('send_tip', tip(amount))).error).toContain('not an amount of ETH')
    }
  })

  test('a save rebuilds it, and the last good build serves meanwhile', async () => {
    const { at, env, write, edit, copyFaults } = scratch({
      'Cargo.toml': '[workspace]\nmembers = ["app"]',
      'names/Cargo.toml': crate('names'),
      'names/src/lib.rs': 'pub const APP: &str = "faults";',
    })
    copyFaults('app')
    edit('app/Cargo.toml', '[workspace]', '[dependencies]\nnames.path = "../names"')
    edit('app/src/lib.rs', '"faults"', 'names::APP')
    const { plugin, value, printed } = await open(at('app'), { env, watch: true })
    const states = []
    plugin.subscribe(() => states.push(plugin.status.state))
    const preamble = () => plugin.build.manifest.preamble
    const pid = await value('pid')

    write('app/src/.swap', 'Saved by rename')
    renameSync(at('app/src/.swap'), at('app/src/preamble.md'))
    expect([plugin.status.state, states]).toEqual(['building', []])
    await soon(preamble).toBe('Saved by rename')
    expect(states).toEqual(['building', 'loaded'])
    await soon(() => isRunning(pid)).toBe(false)

    edit('app/src/lib.rs', 'preamble.md', '../later.md')
    await soon(() => plugin.status.output).toMatch(/couldn't read .*later\.md/)
    expect(printed.join('\n')).toContain('later.md')
    expect([preamble(), await value('count')]).toEqual(['Saved by rename', 1])
    write('app/later.md', 'Written later')
    await soon(preamble).toBe('Written later')

    edit('names/src/lib.rs', 'faults', 'other')
    await soon(() => plugin.status.message).toMatch(/from faults to other\. Restart/)
    expect(plugin.build.manifest.name).toBe('faults')
  })

  test('a file saved during the first build is not missed', async () => {
    const { at, env, write, copyFaults } = scratch()
    copyFaults('app')
    // Runs once the compiler has read the sources.
    const save = `printf 'Saved meanwhile' > '${at('app/src/preamble.md')}'`
    write(
      'wrapper',
      `#!/bin/sh\n"$@" || exit\ncase "$*" in *lib.rs*) [ -e once ] || { touch once; ${save}; } esac`,
    )
    chmodSync(at('wrapper'), 0o755)
    const wrapped = { ...env, RUSTC_WRAPPER: at('wrapper') }
    const { plugin } = await open(at('app'), { env: wrapped, watch: true })
    expect(plugin.build.manifest.preamble).toBe('You misbehave on request.')
    await soon(() => plugin.build.manifest.preamble).toBe('Saved meanwhile')
  })

  test('a built library is reloaded when it changes, and outlives its file', async () => {
    const built = await buildFaults()
    const { at, write } = scratch()
    const name = basename(built)
    copyFileSync(built, at(name))
    const { plugin, call, value } = await open(at(name), { watch: true })
    write(name, 'Half written')
    await soon(() => plugin.status.message).toMatch(/not a library/)
    await call('crash')
    expect(await value('count')).toBe(1)
    write(
      name,
      Buffer.from(readFileSync(built, 'latin1').replace('misbehave', 'cooperate'), 'latin1'),
    )
    await soon(() => plugin.build.manifest.preamble).toBe('You cooperate on request.')
  })

  /** Runs a host in a process of its own, and gives what kills it. */
  function startHost(path, env, then = '') {
    const script = `
      const { openPlugin } = await import('${new URL('./open-plugin.ts', import.meta.url)}')
      const { signal } = new AbortController()
      const options = { env: process.env, print: console.log, signal }
      const { build } = await openPlugin(process.argv[1], options)
      const call = (name) => build.call({ name, args: '{}', secrets: {}, signal })
      ${then}`
    const host = spawn('node', ['--import=tsx', '--input-type=module', '-e', script, path], { env })
    const kill = () => void host.kill('SIGKILL')
    onTestFinished(kill)
    const output = { text: '' }
    host.stdout.on('data', (chunk) => {
      output.text += chunk
    })
    return { kill, output }
  }

  test('a killed host leaves no stuck plugin, and no copy of it', async () => {
    const { at, env } = scratch()
    const then = `console.log('pid', (await call('pid')).json); call('hang')`
    const { kill, output } = startHost(await buildFaults(), { ...env, TMPDIR: at('.') }, then)
    await soon(() => output.text).toContain('hanging')
    const pid = Number(/pid (\d+)/.exec(output.text)[1])
    const copies = () => readdirSync(at('.')).filter((name) => name.startsWith('aomi-plugin'))
    expect([isRunning(pid), copies().length]).toEqual([true, 1])
    kill()
    await soon(() => [isRunning(pid), copies()]).toEqual([false, []])
  })

  test('a killed host leaves no build running', async () => {
    const { at, env } = scratch({
      'Cargo.toml': crate('app', cdylib),
      'src/lib.rs': '',
      'build.rs': `fn main() {
        std::fs::write("pid", std::process::id().to_string()).unwrap();
        std::thread::sleep(std::time::Duration::from_secs(60));
      }`,
    })
    const { kill } = startHost(at('.'), env)
    await soon(() => Number(readFileSync(at('pid'), 'utf8'))).toBeGreaterThan(0)
    const pid = Number(readFileSync(at('pid'), 'utf8'))
    expect(isRunning(pid)).toBe(true)
    kill()
    await soon(() => isRunning(pid)).toBe(false)
  })
})
