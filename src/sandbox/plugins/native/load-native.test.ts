import { beforeAll, describe, expect, test, vi } from 'vitest'
import { needsCargo } from '../testing/crates.ts'
import { buildFaults, isRunning, open } from '../testing/open.ts'

describe.runIf(needsCargo())('a native plugin', () => {
  let library: string
  beforeAll(async () => {
    library = await buildFaults()
  })

  test('gets its arguments and context, and gives its answer, to the letter', async () => {
    const { call, value } = await open(library)
    const args = `{"wei":${2n ** 256n},"2":1.0,"1":"${'é🦀'.repeat(100_000)}"}`
    expect(await call('echo', { args })).toEqual({ ok: true, json: args })
    const given = { stateAttributes: { user_address: '0x1' }, secrets: { KEY: 'k' } }
    expect(await value('context', given)).toEqual({
      session_id: 'thread',
      tool_name: 'context',
      call_id: 'call',
      state_attributes: { user_address: '0x1' },
      secrets: { KEY: 'k' },
    })
    expect((await call('big')).json.length).toBeGreaterThan(5_000_000)
    expect(await value('deep')).toBe(1500)
  })

  test("gives a journey's run its own memory, variables and slots, until the run is over", async () => {
    const { value } = await open(library, { env: { GONE: '1' } })
    const over = new AbortController()
    const [first, ...later] = [1, 2, 3].map(() => ({
      env: { GONE: null, FAULTS_TOKEN: 'http://vendor.invalid' },
      over: over.signal,
    }))
    const counts = []
    for (const run of [undefined, first, first, ...later, undefined]) {
      counts.push(await value('count', { run }))
    }
    expect(counts).toEqual([1, 1, 2, 1, 1, 2])
    const run = later[1]
    const names = await value('env', { run })
    expect([names.includes('FAULTS_TOKEN'), names.includes('GONE')]).toEqual([true, false])
    expect((await value('context', { run })).secrets).toEqual({
      FAULTS_TOKEN: 'http://vendor.invalid',
    })
    const pid = await value('pid', { run })
    over.abort()
    await expect.poll(() => isRunning(pid)).toBe(false)
    expect(await value('count')).toBe(3)
  })

  test('sees only the environment that it is given, and prints under its name', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'secret')
    const { value, printed } = await open(library, { env: { ENDPOINT: 'here' } })
    const names = await value('env')
    vi.unstubAllEnvs()
    expect(names).toContain('ENDPOINT')
    expect(names).not.toContain('OPENAI_API_KEY')
    await value('print')
    await expect
      .poll(() => printed.slice(1).sort())
      .toEqual(['[faults] to stderr', '[faults] to stdout'])
  })

  test.for([
    ['fail', 'It failed on purpose.', 2],
    ['garbage', 'garbage gave an answer that is not JSON: "<html>"', 2],
    ['null', 'null gave no answer: the plugin returned a null pointer.', 2],
    ['crash', /^faults crashed \(.+\) while crash ran\. The App starts afresh/, 1],
    ['overflow', /^faults crashed \(.+\) while overflow ran/, 1],
    ['exit', /^faults crashed \(.+\) while exit ran/, 1],
    ['panic', /^While panic ran, the App panicked at src.lib\.rs:\d+:\d+: .*Bad sum\n +left: 2/, 2],
    ['panic_abort', /^faults crashed .* It had panicked at src.lib\.rs:\d+:\d+: No way back$/, 1],
    ['hang', /^hang gave no answer within 0.8 s/, 1],
    ['wait', /^wait gave no answer within 0.8 s/, 1],
  ])('%s fails with a sentence, and the next call works', async ([tool, sentence, count]) => {
    const { call, value } = await open(library, { toolTimeoutMs: 800 })
    expect(await value('count')).toBe(1)
    expect((await call(tool)).error).toMatch(sentence)
    expect(await value('count')).toBe(count)
  })

  test('an asynchronous panic fails its own call, and no other', async () => {
    const { call, value } = await open(library)
    expect(await value('survive')).toEqual({ step: 1 })
    const [panicked, slow] = await Promise.all([call('panic_later'), value('slow')])
    expect(panicked.error).toMatch(
      /^While panic_later ran, the App panicked at src.lib\.rs:\d+:\d+: No price$/,
    )
    expect(slow).toBe('done')
  })

  test('a huge result, a flood of updates and an endless line each meet their limit', async () => {
    const { call, value, printed } = await open(library)
    await value('count')
    for (const tool of ['huge', 'flood']) {
      expect((await call(tool)).error).toContain(`${tool} gave more than 10 MB`)
    }
    await value('endless')
    expect(printed.slice(1)).toEqual([
      `[faults] ${'x'.repeat(10_000)}… (the line is cut at 10,000 characters)`,
    ])
    expect(await value('count')).toBe(2)
  })

  test('a panic while loading has its line, and no key though no slot is known yet', async () => {
    const printed = []
    const options = {
      env: { FAULT: 'panic', FAULTS_KEY: 'made-up-key' },
      print: (line) => printed.push(line),
    }
    const { detail } = await open(library, options).catch((error) => error)
    expect(detail).toMatch(/^It panicked at src.lib\.rs:\d+:\d+: No start with .*\[redacted\]/)
    expect(printed.join()).toContain('Starting with Leaked [redacted]')
    expect(detail + printed.join()).not.toContain('made-up')
  })

  test('streams updates, and is told to cancel on Stop', async () => {
    const { call, value } = await open(library)
    const updates = []
    const answer = await call('stream', { onUpdate: (json) => updates.push(json) })
    expect([...updates, answer.json]).toEqual(['{"step":1}', '{"step":2}', '{"step":3}'])

    const stop = new AbortController()
    const waiting = call('wait', { signal: stop.signal, onUpdate: () => stop.abort('stopped') })
    await expect(waiting).rejects.toBe('stopped')
    expect(await value('cancelled')).toBe(1)
  })

  test('stuck calls block no other, and stopping them spares a call under way', async () => {
    const { call, value, printed } = await open(library)
    const pid = await value('pid')
    const stop = new AbortController()
    const stuck = Array.from({ length: 8 }, () =>
      call('hang', { signal: stop.signal }).catch(String),
    )
    await vi.waitFor(() => expect(printed.slice(1)).toHaveLength(8), 5000)
    expect(await value('pid')).toBe(pid)

    const slow = value('slow')
    stop.abort('stopped')
    expect(await Promise.all(stuck)).toEqual(Array(8).fill('stopped'))
    expect(await value('pid')).not.toBe(pid)
    expect(await slow).toBe('done')
    await expect.poll(() => isRunning(pid)).toBe(false)
  })

  test('closing lets a call finish, and stopping does not wait for a stuck one', async () => {
    const { plugin, call, value } = await open(library)
    const [pid, slow] = [await value('pid'), value('slow')]
    await plugin.build.close()
    expect([await slow, isRunning(pid)]).toEqual(['done', false])

    const stuck = call('hang')
    const late = await value('pid')
    await plugin.stop()
    expect((await stuck).error).toBe('faults was stopped before hang answered.')
    expect(isRunning(late)).toBe(false)
  })

  test.for([
    ['crash', /crashed \(.+\) while it was loading/],
    ['hang', /did not finish loading within 5 s/],
    ['null', /could not create its App/],
    ['manifest', /manifest cannot be used. It is not JSON/],
  ])('is refused when loading ends in a %s fault', async ([FAULT, sentence]) => {
    await expect(open(library, { env: { FAULT }, toolTimeoutMs: 1 })).rejects.toThrow(sentence)
  })
})
