import { describe, expect, test, vi } from 'vitest'
import { contractAvailable, contractErrors } from '#sandbox/testing/contract.ts'
import { handMadeApp } from '#sandbox/testing/hand-made-app.ts'
import { randomAddress, sandboxForFile } from '#sandbox/testing/visitor.ts'
import { withLaunchToken } from '../../base/launch-token.ts'
import { detectProtocol } from '../detect-protocol.ts'
import { createAgentApi } from './agent-api.ts'

describe.each(['g2', 'g3'])('running one tool on %s', (protocol) => {
  const mine = handMadeApp()
  const sandbox = sandboxForFile({ protocol, own: [mine] })

  /** `answer` stands in for a hosted backend's answer to the run itself. */
  async function connect(answer?) {
    const posts = []
    const urls = []
    const send = withLaunchToken(sandbox.info)
    const backend = createAgentApi(
      {
        url: sandbox.info.backendUrl,
        async fetch(url, init) {
          urls.push(url)
          if (init.method !== 'POST' || !url.includes('/v1/pipeline')) return send(url, init)
          posts.push({
            url: new URL(url),
            init,
            again: (change) => send(url, { ...init, ...change }),
          })
          return answer ?? send(url, init)
        },
      },
      protocol,
    )
    const { token } = await backend.signInAsGuest()
    const run = (name, args = '{}', rest = {}) =>
      backend.runTool({ app: { name: 'mine', id: '10' }, name, args, ...rest }, token)
    return { run, posts, urls }
  }

  test('the directory is walked once, and again only for a tool that it lacked', async () => {
    const { run, urls } = await connect()
    const walks = () => urls.filter((url) => url.endsWith('/v1/pipeline')).length
    await run('echo')
    await run('echo')
    expect(walks()).toBe(1)
    await expect(run('nonesuch')).rejects.toThrow('no tool named')
    expect(walks()).toBe(2)
  })

  test('arguments and result keep every character', async () => {
    const { run, posts } = await connect()
    const args = `{ "wei": ${2n ** 255n},\n"rate": 1.10 }`
    const wallet = randomAddress()
    expect(await run('echo', args, { wallet })).toMatchObject({ result: args, error: undefined })
    expect(mine.calls.at(-1)).toMatchObject({ args, wallet })
    expect(posts[0].url.searchParams.get('application_id')).toBe(protocol === 'g2' ? '10' : null)
  })

  test.runIf(contractAvailable)("a failure is an error body of Aomi's contract", async () => {
    const { run, posts } = await connect()
    await run('fail')
    expect([...posts[0].url.searchParams.keys()]).toEqual(
      protocol === 'g2' ? ['application_id'] : [],
    )
    expect(contractErrors('ErrorEnvelope', await (await posts[0].again()).json())).toEqual([])
  })

  test.each([
    ['{}', '{"topic":"topical"}'],
    [' {"a":1}', ' {"topic":"topical","a":1}'],
    ['{"topic":"mine"}', '{"topic":"mine"}'],
  ])('the topic of %s is filled in only when it is missing', async (args, sent) => {
    expect((await (await connect()).run('topical', args)).result).toBe(sent)
  })

  test('a failure is told whole, and a plan is read', async () => {
    const { run } = await connect()
    expect((await run('fail')).error).toMatch(/^It broke\.( Badly\.){100}$/)
    expect((await run('echo', '{"error":"No such coin."}')).error).toBe('No such coin.')
    expect((await run('echo', '{"success":false}')).error).toBe('{"success":false}')
    expect((await run('plan')).routes).toMatchObject([{ tool: 'stage_tx', bindAs: 'tip' }])
  })

  test('a repeated request runs nothing twice', async () => {
    const { run, posts } = await connect()
    await run('echo', '{"n":1}')
    const count = mine.calls.length
    expect(await (await posts[0].again()).text()).toBe('{"n":1}')
    expect((await posts[0].again({ body: '{"n":2}' })).status).toBe(409)
    expect((await posts[0].again({ body: '[' })).status).toBe(400)
    const headers = posts[0].init.headers.filter(([name]) => name !== 'Idempotency-Key')
    expect((await posts[0].again({ headers })).status).toBe(400)
    expect(mine.calls).toHaveLength(count)
  })

  test('hanging up cancels the tool', async () => {
    const stopping = new AbortController()
    const running = (await connect()).run('hang', '{}', { signal: stopping.signal })
    await vi.waitUntil(() => mine.calls.at(-1).name === 'hang')
    stopping.abort()
    await expect(running).rejects.toThrow()
    await vi.waitUntil(() => mine.calls.at(-1).signal.aborted)
  })

  test('what cannot be run is an error, and no failure of the tool', async () => {
    const { run } = await connect()
    await expect(run('ecko')).rejects.toMatchObject({ hint: 'The nearest is echo.' })
    await expect(run('echo', '[]')).rejects.toThrow('The arguments are not an object.')
    await expect(run('get_account_info', '{}', { app: { name: 'default' } })).rejects.toThrow(
      "A scripted App's tools run only in its chat.",
    )
    const refusing = await connect(
      Response.json({ error: { code: 'backend_rejected' } }, { status: 422 }),
    )
    await expect(refusing.run('echo')).rejects.toMatchObject({ code: 'refused' })
  })

  test.each([
    [{ price: 3 }, { error: undefined }],
    [{ error: 'No such coin.' }, { error: 'No such coin.' }],
    ['{"error":"No such coin."}', { error: 'No such coin.' }],
    ['Error: it broke', { error: 'Error: it broke' }],
    [{ __aomi_tool_routes: [{ tool: 'stage_tx' }] }, { routes: [{ tool: 'stage_tx' }] }],
  ])('%j is read inside {result} too', async (result, read) => {
    const { run } = await connect(Response.json({ result }))
    expect(await run('echo')).toMatchObject({ ...read, result: JSON.stringify({ result }) })
  })

  test('204 is no result', async () => {
    const { run } = await connect(new Response(null, { status: 204 }))
    expect(await run('echo')).toMatchObject({ result: undefined, error: undefined })
  })

  test('a client without the token learns why at once', async () => {
    await expect(detectProtocol(sandbox.info.backendUrl)).rejects.toMatchObject({
      code: 'other-launch',
    })
  })

  test('the token goes to no other origin', async () => {
    const send = withLaunchToken({ ...sandbox.info, backendUrl: sandbox.info.chain.rpcUrl })
    expect((await send(`${sandbox.info.backendUrl}/sandbox/apps/mine`)).status).toBe(403)
  })
})
