import { decodeFunctionData, maxUint256 } from 'viem'
import { describe, expect, test } from 'vitest'
import { routerAbi } from '../chain/contracts.ts'
import { contractAvailable, contractErrors } from '../testing/contract.ts'
import { randomAddress, sandboxForFile, visit } from '../testing/visitor.ts'
import { apps } from './apps.ts'

const sandbox = sandboxForFile()

/** The contract predates `send_calls`. */
const withoutBundles = (view) => ({
  ...view,
  supported_transports: view.supported_transports?.filter((name) => name !== 'send_calls'),
})
const help = 'I follow a script'
const starters = apps.flatMap(({ name, starters }) => starters.map((prompt) => [name, prompt]))
const testedAlone = /slow|debt|402|429|cursor|malformed|unknown|long|bare amount/

/** The contract predates continuations, message payloads and Commits that Aomi signs. */
function asInContract({ continuation, ...view }) {
  if (view.action?.payload.kind.endsWith('_message')) return { ...view, action: null }
  return view.state === 'awaiting_approval' ? { ...view, state: 'needs_signature' } : view
}

test('no starter can be mistaken for a button', () => {
  expect(starters.filter(([, text]) => /send|stop|commit|simulate|reject/i.test(text))).toEqual([])
})

test.each(starters.filter(([, prompt]) => !testedAlone.test(prompt)))(
  '%s follows "%s"',
  async (app, prompt) => {
    const { answer, state, pages } = await (await visit(sandbox, app)).ask(prompt)
    expect(answer).not.toContain(help)
    expect(state).toBe(prompt.startsWith('Crash') ? 'failed' : 'complete')
    if (!contractAvailable) return
    for (const page of pages) {
      const commits = page.commits.map(withoutBundles).map(asInContract)
      expect(contractErrors('EventPage', { ...page, commits })).toEqual([])
    }
  },
)

test.each(apps)('$name answers nonsense with what it can do', async ({ name, starters }) => {
  const { answer, tools } = await (await visit(sandbox, name)).ask('Buy me a pony')
  for (const starter of starters) expect(answer).toContain(starter)
  expect(tools).toEqual([])
})

describe('swap', () => {
  test('a quote needs no wallet and stages nothing, and a swap asks for one', async () => {
    const user = await visit(sandbox, 'swap')
    const quote = await user.ask('Quote 100 USDC for WETH', { userState: {} })
    expect(quote.tools).toEqual(['get_quote'])
    expect(quote.answer).toContain('≈ 0.039879 WETH')
    const swap = await user.ask('Swap 100 USDC for WETH', { userState: {} })
    expect(swap.answer).toContain('Connect a wallet')
  })

  test('a swap has a floor and a deadline, and pays the user', async () => {
    const user = await visit(sandbox, 'swap')
    const { result } = await user.ask('Swap 100 USDC for WETH')
    const staged = result('evm_stage_tx')
    const [amount, minimum, , recipient, deadline] = decodeFunctionData({
      abi: routerAbi,
      ...staged,
    }).args
    expect([amount, recipient, staged.from]).toEqual([100_000_000n, user.address, user.address])
    expect(minimum).toBe((BigInt(result('get_quote').amount_out) * 995n) / 1000n)
    expect(Math.abs(Number(deadline) - Date.now() / 1000 - 1200)).toBeLessThan(60)
    expect(result('build_swap').__aomi_tool_routes).toHaveLength(4)
  })

  test('more than the balance stages nothing', async () => {
    const { answer, tools } = await (await visit(sandbox, 'swap')).ask('Swap 10,001 USDC for ETH')
    expect(answer).toContain('you hold **10,000 USDC**')
    expect(tools).toEqual(['get_erc20_balance'])
  })
})

describe('vaults', () => {
  test('a deposit waits for a go-ahead, and a new one replaces it', async () => {
    const user = await visit(sandbox, 'vaults')
    const first = await user.ask('Deposit 500 USDC into the best vault')
    expect(first.commits).toEqual([])
    expect(first.result('evm_stage_tx').to).toBe(sandbox.contracts.growthVault)
    expect(first.events.map(({ type }) => type)).toEqual(
      expect.arrayContaining(['task_started', 'task_completed', 'tool_update', 'tool_complete']),
    )
    const second = await user.ask('deposit 102 usdc in the steady vault')
    expect(second.result('evm_discard_tx')).toEqual({ discarded: [1, 2] })

    const otherWallet = { userState: { evm: { address: randomAddress() } } }
    expect((await user.ask('yes', otherWallet)).commits).toEqual([])
    for (const commit of (await user.ask('Commit the staged transactions.')).commits) {
      await user.sign(commit)
    }
    expect(await user.tokenBalance(sandbox.contracts.steadyVault)).toBe(100_000_000n)
  })

  test('cancel discards it', async () => {
    const user = await visit(sandbox, 'vaults')
    await user.ask('Deposit 5 USDC')
    expect((await user.ask('Cancel')).tools).toEqual(['evm_discard_tx'])
    expect((await user.ask('Go ahead')).answer).toContain('Nothing is staged')
  })
})

test('treasury compares the balance with payroll', async () => {
  const user = await visit(sandbox, 'treasury')
  expect((await user.ask('Does the balance cover payroll?')).answer).toContain(
    '1,600 USDC to spare',
  )
  expect((await user.ask('can we cover a payroll of 25,000 USDC')).answer).toContain(
    '15,000 USDC short',
  )
})

test('invoices stops at a conflict, stages by id, and pays once', async () => {
  const user = await visit(sandbox, 'invoices')
  for (const detail of ['for 900 USDC', 'for 1,250 ETH', `to ${randomAddress()}`]) {
    const { answer, tools } = await user.ask(`Pay invoice INV-1042 ${detail}`)
    expect(answer).toContain('conflicts')
    expect(tools).toEqual(['get_invoice'])
  }
  const { result, commits } = await user.ask('Pay invoice INV-1042 for 1,250 USDC')
  expect(result('stage_invoice_payment')).toEqual({
    staged: [{ pending_tx_id: 1, chain_kind: 'evm', chain_id: 31337 }],
  })
  await user.sign(commits[0])
  expect((await user.readTurn()).answer).toContain('8,750 USDC')
  expect((await user.ask('Pay INV-1042')).answer).toContain('already paid')
})

describe('faults', () => {
  async function provoke(prompt) {
    const user = await visit(sandbox, 'faults')
    return { user, ...(await user.ask(prompt)) }
  }

  test('a revert and a failed guard each block the wallet', async () => {
    const revert = await provoke('Stage a batch that reverts')
    expect(revert.commits[0].review.request.simulation).toMatchObject({
      status: 'failed',
      warnings: [expect.stringContaining('Step 2 fails: ERC20InsufficientBalance')],
    })
    const guard = await provoke('Fail a guard')
    const { status, guards } = guard.commits[0].review.request.simulation
    expect([status, guards[0].status]).toEqual(['passed', 'failed'])
    for (const { user, commits } of [revert, guard]) {
      expect((await user.attempt(commits[0])).body.code).toBe('commit_review_blocked')
    }
  })

  test('an honest wallet is told of a mismatch', async () => {
    const { user, commits } = await provoke('Cause a mismatch')
    await user.sign(commits[0])
    expect((await user.commit(commits[0])).wallet_attempt.state).toBe('mismatched')
  })

  test('the recipient changes between review and attempt', async () => {
    const { user, commits } = await provoke('Change the recipient after review')
    const { request } = (await user.attempt(commits[0])).body
    expect(request.transaction.to).not.toBe(commits[0].action.payload.transaction.to)
  })

  test('a request expires', { timeout: 15_000 }, async () => {
    const { user, commits } = await provoke('Let a wallet request expire')
    expect((await user.readTurn()).answer).toContain('expired unsigned')
    expect((await user.commit(commits[0])).state).toBe('expired')
  })

  test('an unbound wallet leaves the transfer staged', async () => {
    const { user, result } = await provoke('Refuse an unbound wallet')
    expect(result('evm_commit_txs')).toEqual({ error: { type: 'signing_unbound_wallet' } })
    expect((await user.ask('Commit the staged transactions.')).commits).toHaveLength(1)
  })

  test('a huge integer is bare in the arguments and the result', async () => {
    const { user } = await provoke('Return a huge integer')
    const { text } = await user.request('GET', user.chatPath)
    expect(text).toContain(`"tool_arguments":{"amount":${maxUint256}}`)
    expect(text).toContain(`{\\"amount\\":${maxUint256}}`)
  })

  test('a large result is 5 MB', async () => {
    const { events } = await provoke('Return a 5 MB tool result')
    expect(events.find((event) => event.tool_result).tool_result[1].length).toBeGreaterThan(5e6)
  })

  test.skipIf(!contractAvailable).each(['unknown', 'malformed'])(
    'the %s event, and only that one, breaks the contract',
    async (flaw) => {
      const { events } = await provoke(`Emit an ${flaw} event`)
      expect(events.filter((event) => contractErrors('ConcreteEvent', event).length)).toHaveLength(
        1,
      )
    },
  )

  test('402 and 429 start nothing', async () => {
    const user = await visit(sandbox, 'faults')
    expect((await user.start('Run out of credit (402)')).status).toBe(402)
    const { status, headers } = await user.start('Hit the rate limit (429)')
    expect([status, headers.get('Retry-After')]).toEqual([429, '2'])
    expect((await user.request('GET', user.chatPath)).status).toBe(404)
  })
})
