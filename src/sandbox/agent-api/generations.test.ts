import { hashTypedData } from 'viem'
import { describe, expect, test } from 'vitest'
import { contractAvailable, contractErrors } from '../testing/contract.ts'
import { randomAddress, sandboxForFile, visit } from '../testing/visitor.ts'

const transfer = `Transfer 1 ETH to ${randomAddress()}`
const swap = 'Swap 100 USDC for WETH'
const statusOf = async (user, path) => (await user.request('GET', path)).status

/** Reads the whole history once its last turn is in `state`. */
async function history(user, state) {
  const events = []
  const states = () =>
    events.filter(({ type }) => type === 'turn_state_changed').map((event) => event.state)
  for (let cursor = ''; states().at(-1) !== state; ) {
    const { body } = await user.request('GET', `${user.chatPath}?wait=5000&cursor=${cursor}`)
    if (contractAvailable) expect(contractErrors('EventPage', body)).toEqual([])
    events.push(...body.events)
    cursor = body.cursor
  }
  const actions = events.filter(({ type }) => type === 'action')
  return { events, states: states(), actions, action: actions.at(-1) }
}

const respond = (user, { id, revision }, result, headers = {}) =>
  user.request('POST', `${user.chatPath}/actions/${id}/result`, { revision, result }, headers)

describe('g3', () => {
  const sandbox = sandboxForFile({ protocol: 'g3' })
  const start = (user, fields, headers = {}) =>
    user.start('Hi', { app: undefined, ...fields }, headers)

  test.each([
    [{ app: 'default' }, 'invalid_request'],
    [{ applicationId: 1 }, 'invalid_request'],
    [{ mode: 'auto' }, 'invalid_request'],
    [{ agent: 'swap' }, 'agent_not_found'],
    [{ agent: 'sandbox/invoices' }, 'agent_key_required'],
  ])('%o gives %s, whatever the App key', async (fields, code) => {
    const key = { 'Aomi-App-Key': sandbox.info.appKey }
    expect((await start(await visit(sandbox), fields, key)).body.error.code).toBe(code)
  })

  test('a session keeps its agent, whose tasks name a toolset', async () => {
    const user = await visit(sandbox)
    const agent = 'sandbox/vaults'
    const { events } = await user.ask(sandbox.info.apps[agent].starters[0], {
      app: undefined,
      agent,
    })
    const task = events.find(({ type }) => type === 'task_started')
    expect([task.toolset, task.app]).toEqual(['vaults', undefined])
    const { body } = await start(user, { agent: 'aomi/main' })
    expect(body.error.code).toBe('thread_agent_mismatch')
  })

  test('has its own catalogs and key header', async () => {
    const user = await visit(sandbox)
    for (const path of [
      '/api/public/catalog/toolsets',
      '/api/thread/catalog',
      '/v1/pipeline/toolsets',
    ]) {
      expect(await statusOf(user, path), path).toBe(200)
      expect(await statusOf(user, path.replace(/\w+$/, 'apps')), path).toBe(404)
    }
    const key = { 'Aomi-Agent-Key': sandbox.info.appKey }
    const { body } = await user.request('GET', '/api/agents/resolve', undefined, key)
    expect(body.agent).toBe('sandbox/invoices')
    const { headers } = await user.request('OPTIONS', '/v1/agent/chat')
    expect(headers.get('Access-Control-Allow-Headers').match(/Aomi-\w+-Key/g)).toEqual([
      'Aomi-Agent-Key',
    ])
  })
})

describe('actions', () => {
  const sandbox = sandboxForFile({ protocol: 'actions' })

  async function waiting(app, prompt) {
    const user = await visit(sandbox, app)
    await user.start(prompt)
    return { user, ...(await history(user, 'awaiting_action')) }
  }

  async function sendFirst(
    user,
    {
      request: {
        transactions: [{ to, data, value }],
      },
    },
  ) {
    const transactionId = await user.chain.sendTransaction({
      chain: null,
      to,
      data,
      value: BigInt(value),
    })
    return { id: 'leg_1', status: 'submitted', transactionId }
  }

  test('a result resumes the same turn, once', async () => {
    const { user, action } = await waiting('default', transfer)
    expect((await user.start('Hi')).body.error.code).toBe('execution_conflict')
    const result = { status: 'submitted', legs: [await sendFirst(user, action)] }
    const stale = await respond(user, { ...action, revision: 0 }, result)
    expect(stale.body.error.code).toBe('action_conflict')
    const key = { 'Idempotency-Key': 'once' }
    const { body } = await respond(user, action, result, key)
    expect(body.action).toMatchObject({ revision: 2, state: 'submitted', result })
    expect((await respond(user, action, result, key)).body).toEqual(body)
    expect((await respond(user, action, result)).status).toBe(409)

    const { events, states, actions } = await history(user, 'complete')
    expect(states).toEqual(['processing', 'awaiting_action', 'processing', 'complete'])
    expect(actions.map(({ state }) => state)).toEqual(['pending', 'submitted', 'completed'])
    expect(new Set(events.map((event) => event.turn_id)).size).toBe(1)
    expect(JSON.stringify(events)).not.toMatch(/commit_id|broadcast-terminal/)
  })

  test('a half-landed batch fails, and the App says what landed', async () => {
    const { user, action } = await waiting('swap', swap)
    const legs = [await sendFirst(user, action), { id: 'leg_2', status: 'rejected' }]
    expect((await respond(user, action, { status: 'submitted', legs: [legs[0]] })).status).toBe(400)
    await respond(user, action, { status: 'submitted', legs })
    const after = await history(user, 'complete')
    expect(after.action.state).toBe('failed')
    expect(after.events.at(-2).content).toContain('Only 1 of 2 steps landed')
  })

  test("takes only the signer's signature", async () => {
    const { user, action } = await waiting('orders', sandbox.info.apps.orders.starters[0])
    const sign = async (hash) => {
      const outputs = [{ id: 'payload_1', signature: await user.account.sign({ hash }) }]
      return respond(user, action, { status: 'signed', outputs })
    }
    expect((await sign(`0x${'1'.repeat(64)}`)).status).toBe(400)
    await sign(hashTypedData(action.request.payloads[0].typed_data))
    expect((await history(user, 'complete')).action).toMatchObject({
      state: 'completed',
      revision: 2,
    })
  })

  test('a rejection, an interrupt and the clock each end the wait', {
    timeout: 15_000,
  }, async () => {
    const late = await waiting(
      'faults',
      sandbox.info.apps.faults.starters.find((text) => /expir/i.test(text)),
    )
    const declined = await waiting('swap', swap)
    await respond(declined.user, declined.action, { status: 'rejected', reason: 'No' })
    expect((await history(declined.user, 'complete')).action.state).toBe('rejected')

    const { user, action } = await waiting('default', transfer)
    await user.request('POST', `${user.chatPath}/interrupt`, { turnId: action.turn_id })
    expect((await history(user, 'interrupted')).action.state).toBe('expired')
    expect((await user.start('Hi')).status).toBe(200)

    expect((await history(late.user, 'complete')).action.state).toBe('expired')
  })

  test('lacks what came later', async () => {
    const { user } = await waiting('default', transfer)
    for (const path of [`${user.chatPath}/stream`, '/api/public/catalog/apps', '/api/commits/1']) {
      expect(await statusOf(user, path), path).toBe(404)
    }
    expect((await user.start('Hi', { mode: 'direct' })).status).toBe(400)
  })
})

describe('actions-to-commits', () => {
  const sandbox = sandboxForFile({ protocol: 'actions-to-commits' })

  test('the Action takes no result, and completes with its Commit', async () => {
    const user = await visit(sandbox)
    const { events, commits } = await user.ask(transfer)
    const action = events.find(({ type }) => type === 'action')
    expect(action.request.commitStages).toEqual([commits[0].stage_id])
    expect((await respond(user, action, { status: 'rejected', reason: 'No' })).status).toBe(409)
    await user.sign(commits[0])
    const after = await user.readTurn()
    expect(after.events.find(({ id }) => id === action.id).state).toBe('completed')
  })
})
