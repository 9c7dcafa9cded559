import { describe, expect, test } from 'vitest'
import { handMadeApp } from './testing/hand-made-app.ts'
import { origin, sandboxForFile } from './testing/visitor.ts'

const thread = { 'X-Session-Id': 'one', 'X-Thread-Id': 'one' }

describe.each([
  ['g2', '/api/thread/models'],
  ['g3', '/api/thread/models'],
  ['june', '/api/control/models'],
])('with a plugin on %s', (protocol, modelsPath) => {
  const app = handMadeApp()
  const sandbox = sandboxForFile({ protocol, own: [app] })
  const bare = (path, headers = {}, init = {}) =>
    fetch(sandbox.info.backendUrl + path, { headers: { ...thread, ...headers }, ...init })
  const token = () => ({ 'X-Playground-Token': sandbox.info.launchToken })
  const get = async (path) => (await bare(path, token())).json()
  const post = (path, body?) =>
    bare(
      path,
      { ...token(), 'Content-Type': 'application/json' },
      { method: 'POST', body: JSON.stringify(body) },
    )

  test.each([
    ['a command with no token', {}],
    ['another page on loopback', { Origin: origin }],
    ['the token of another launch', { 'X-Playground-Token': 'a'.repeat(43) }],
  ])('%s is refused, and told what to do', async (_, headers) => {
    for (const path of [modelsPath, '/sandbox/apps/mine/build', '/nowhere']) {
      const response = await bare(path, headers)
      expect(response.status).toBe(403)
      expect(response.headers.get('Access-Control-Allow-Origin')).toBe('*')
      expect((await response.json()).error.message).toContain('--plugin in place of --backend-url')
    }
  })

  test('the token does not let another site in', async () => {
    expect((await bare(modelsPath, { ...token(), Origin: 'https://site.example' })).status).toBe(
      403,
    )
  })

  test.each([
    [modelsPath, 'X-Session-Id'],
    ['/sandbox/apps/mine/secrets', 'Content-Type'],
  ])('a preflight of %s allows the token beside %s', async (path, usual) => {
    const { status, headers } = await bare(path, { Origin: origin }, { method: 'OPTIONS' })
    expect([status, headers.get('Access-Control-Allow-Origin')]).toEqual([204, origin])
    expect(headers.get('Access-Control-Allow-Headers').split(/, ?/)).toEqual(
      expect.arrayContaining(['X-Playground-Token', usual]),
    )
  })

  test('every model is listed, and the page is told whose each is', async () => {
    expect(await get(modelsPath)).toEqual(['scripted', 'scripted-instant', 'small', 'large'])
    const own = Object.values(sandbox.info.apps).filter(({ plugin }) => plugin)
    expect(own).toMatchObject([{ plugin: 'mine', models: ['small', 'large'] }])
  })

  if (protocol === 'g2')
    test("one App's models can be asked for", async () => {
      const { application_id } = (await get('/api/thread/apps')).find(({ name }) => name === 'mine')
      expect(await get(`${modelsPath}?application_id=${application_id}`)).toEqual([
        'small',
        'large',
      ])
      expect(await get(`${modelsPath}?application_id=1`)).toEqual(['scripted', 'scripted-instant'])
    })

  test('the status and the build follow the plugin', async () => {
    const status = { state: 'failed', message: 'It does not compile.', output: 'error[E0425]' }
    Object.assign(app.own.plugin, { status, build: { ...app.own.plugin.build, id: 'second' } })
    app.tools = app.tools.slice(0, 1)
    expect(await get('/sandbox/apps/mine')).toEqual({
      status,
      buildId: 'second',
      emptySecrets: ['VENDOR_KEY'],
      release: '0.1.0+second',
    })
    expect(await get('/sandbox/apps/mine/build')).toMatchObject({
      id: 'second',
      tools: [{ name: 'echo' }],
    })
    expect((await bare('/sandbox/apps/swap', token())).status).toBe(404)
  })

  test('a secret goes in with no sign-in, and never comes back', async () => {
    const path = '/sandbox/apps/mine/secrets'
    const chat = async () => (await post('/api/chat?app=mine&message=hi')).status
    expect((await post(path, { secrets: { VENDOR_KEY: 'x', OTHER: 'y' } })).status).toBe(400)
    expect(await get(path)).toEqual([])
    if (protocol === 'june') expect(await chat()).toBe(500)

    expect((await post(path, { secrets: { VENDOR_KEY: 'hunter2' } })).status).toBe(204)
    expect([...app.own.secrets]).toEqual([['VENDOR_KEY', 'hunter2']])
    expect(await get(path)).toEqual(['VENDOR_KEY'])
    if (protocol === 'june') expect(await chat()).toBe(200)
  })

  if (protocol === 'june')
    test("the protocol's own route fills and clears the same slots", async () => {
      await post('/api/secrets', { client_id: 'c', app: 'mine', secrets: { VENDOR_KEY: 'new' } })
      expect(app.own.secrets.get('VENDOR_KEY')).toBe('new')
      expect(await get('/api/secrets?client_id=other')).toEqual({
        by_app: { mine: ['VENDOR_KEY'] },
      })
      await bare('/api/secrets/VENDOR_KEY?client_id=c&app=mine', token(), { method: 'DELETE' })
      expect(app.own.secrets.size).toBe(0)
    })
})

describe('without a plugin', () => {
  const sandbox = sandboxForFile()
  test('there is no token, and no route for one', async () => {
    expect(sandbox.info).not.toHaveProperty('launchToken')
    expect((await fetch(`${sandbox.info.backendUrl}/sandbox/apps/swap`)).status).toBe(404)
  })
})
