import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import { startModelServer, tipper } from '#sandbox/model/testing/model-server.ts'
import { cargoTarget, needsCargo, tipJarCrate } from '#sandbox/plugins/testing/crates.ts'
import { checkFiles } from './check-files.ts'
import { testJourneys } from './test-journeys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

async function run(flags, command = testJourneys) {
  const { terminal, output } = capturedTerminal()
  const status = await command(flags, { terminal, signal: new AbortController().signal })
  return { status, said: output.stdout + output.stderr }
}

test('a tape is never taken for a journey', async () => {
  const tape = '{ "kind": "aomi-playground-tape", "version": 1, "tools": [] }'
  const draft = '{ "user_story": "S" }'
  const root = folderWith({ 'tests/a.json': draft, 'tests/a.tape.json': tape, 'b.json': tape })
  const [journey, named] = ['a.json', 'a.tape.json'].map((name) => join(root, 'tests', name))
  for (const paths of [[root], [journey, named]]) {
    expect((await run({ paths }, checkFiles)).said).toContain('Checked 1 file')
    expect((await run({ paths })).said).toContain('0 passed, 1 draft skipped')
  }
  await expect(run({ paths: [named] })).rejects.toThrow('A tape is no journey')
  expect((await run({ paths: [join(root, 'b.json')] }, checkFiles)).said).toContain('is a tape')
  expect(parseJourney(tape).kind).toBe('invalid')
})

test('a tape holds one model', async () => {
  const recording = run({ paths: ['.'], record: true, model: ['a', 'b'] })
  await expect(recording).rejects.toThrow('A tape holds one model')
})

test.runIf(needsCargo())(
  "the example's own tape replays with no key",
  { timeout: 300_000 },
  async () => {
    vi.stubEnv('CARGO_TARGET_DIR', cargoTarget.CARGO_TARGET_DIR)
    expect(await run({ paths: [tipJarCrate], replay: true })).toEqual({
      status: 0,
      said: expect.stringContaining("The model's choices are those of granite-3.3-2b-instruct"),
    })
  },
)

describe.runIf(needsCargo())('a copy of the example', { timeout: 300_000 }, () => {
  const crate = mkdtempSync(join(tmpdir(), 'aomi-playground-'))
  const tapeFile = join(crate, 'test.tape.json')
  const replay = (flags = {}) => run({ paths: [crate], replay: true, ...flags })
  async function record(decide, flags = {}) {
    const model = await startModelServer(decide)
    return run({ paths: [crate], record: true, providerUrl: model.url, ...flags }).finally(
      model.stop,
    )
  }
  function edit(file, from, to) {
    const path = join(crate, file)
    const text = readFileSync(path, 'utf8')
    expect(text).toContain(from)
    writeFileSync(path, text.replace(from, to))
    onTestFinished(() => writeFileSync(path, text))
  }

  beforeAll(async () => {
    vi.stubEnv('CARGO_TARGET_DIR', cargoTarget.CARGO_TARGET_DIR)
    const filter = (path) => !/(target|\.tape\.json)$/.test(path)
    cpSync(tipJarCrate, crate, { recursive: true, filter })
    // Under its own name, it would overwrite the library that other tests load.
    for (const file of ['Cargo.toml', 'Cargo.lock'].map((name) => join(crate, name))) {
      writeFileSync(file, readFileSync(file, 'utf8').replace('name = "tip-jar"', 'name = "taped"'))
    }
    expect(await replay()).toEqual({
      status: 2,
      said: expect.stringContaining('There is no tape at'),
    })
    expect(await record(tipper)).toEqual({
      status: 0,
      said: expect.stringContaining(`Recorded   ${tapeFile}`),
    })
  }, 300_000)
  afterAll(() => {
    vi.unstubAllEnvs()
    rmSync(crate, { recursive: true })
  })

  test('replays with no model, and says which checks rest on the taped one', async () => {
    const { status, said } = await replay({ repeat: 2, concurrency: 2, model: ['other'] })
    expect(said).toContain('2 passed')
    expect(said).toMatch(/Replayed: .* test-model .*:\n +\| +Turn 1: Calls each of these tools/)
    expect(said).not.toMatch(/Replayed: (.*\n +\|)*.*balance/)
    expect(status).toBe(0)
  })

  test('keeps its tape unless every repeat passes', async () => {
    const before = readFileSync(tapeFile, 'utf8')
    let runs = 0
    const tiring = (request) => {
      if (request.last.startsWith('Split')) runs++
      return runs > 1 ? { text: 'No.' } : tipper(request)
    }
    expect((await record(tiring, { repeat: 2 })).said).toMatch(
      /\nChecks that failed\n( {2}.*\.json: .+\n)+\n1 passed, 1 failed/,
    )
    expect(readFileSync(tapeFile, 'utf8')).toBe(before)
    expect(readdirSync(crate).filter((name) => name.includes('tape'))).toEqual(['test.tape.json'])
  })

  test('fails when its code sends the tip elsewhere', async () => {
    edit('src/tool.rs', '"to": args.to,\n', `"to": "0x${'66'.repeat(20)}",\n`)
    const { status, said } = await replay()
    expect(said).toMatch(/Failed: .*balance/)
    expect(said).toContain(`"to":"0x${'66'.repeat(20)}"`)
    expect(status).toBe(1)
  })

  test('shows a changed call that passes, and does not pass one with a serious risk', async () => {
    edit('src/tool.rs', '"Tip {} ETH"', '"Tip of {} ETH"')
    const reworded = await replay()
    expect(reworded.said).toMatch(/went into a call.\n.*Tip 0.01 ETH.*\n.*Tip of 0.01/)
    expect(reworded.status).toBe(0)
    edit('src/tool.rs', '"Tip of {} ETH", to_eth(wei)', '"Tip {} ETH", to_eth(wei / 10)')
    expect(await replay()).toEqual({
      status: 2,
      said: expect.stringContaining("differ from the tape's, and a request has a serious risk"),
    })
  })

  test('is not judged when its preamble has changed', async () => {
    edit('src/lib.rs', 'Never do the sums', 'Always do the sums')
    const { status, said } = await replay()
    expect(said).toMatch(
      /Not judged .*\n +Tape: The preamble has changed.\n.*- .*Never.*\n.*\+ .*Always/,
    )
    expect(said).toContain(`aomi-playground test ${join(crate, 'test.json')} --record`)
    expect(status).toBe(2)
  })

  test('after a changed result, only a fault that is not in the taped words fails it', async () => {
    edit('test.tape.json', '"share_eth": "0.1"', '"share_eth": "0.2"')
    edit('test.json', '"nothing_staged"', '"answer", "contains": "0.1 ETH"')
    const worded = await replay()
    expect(worded).toEqual({ status: 2, said: expect.stringContaining('+ share_eth: "0.1"') })
    edit('test.json', '"answer", "contains": "0.1 ETH"', '"max_tool_calls", "max": 0')
    expect((await replay()).status).toBe(1)
  })

  test.each([
    ['"version": 1', '"version": 2', 'from a newer playground'],
    ['"reply"', '"replay"', 'model.steps.0.reply is missing'],
    ['{', '', 'The tape is not JSON, at line 2.'],
  ])('cannot run where %s on its tape has become %s', async (from, to, reason) => {
    edit('test.tape.json', from, to)
    expect(await replay()).toEqual({ status: 2, said: expect.stringContaining(reason) })
  })
})
