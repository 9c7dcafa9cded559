import { hashMessage, serializeErc6492Signature } from 'viem'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { contractAvailable, contractErrors } from '../testing/contract.ts'
import { deploySmartAccounts } from '../testing/smart-accounts.ts'
import { sandboxForFile, visit } from '../testing/visitor.ts'

const swap = 'Swap 100 USDC for WETH'
const callOf = ({ to, value, data }) => ({ to, value: BigInt(value), data })
const from = ({ address }) => ({ userState: { evm: { address } } })

function sandboxWithAccounts(protocol) {
  const sandbox = sandboxForFile({ protocol })
  beforeAll(async () => {
    sandbox.kit = await deploySmartAccounts(sandbox.info.chain.rpcUrl)
  }, 30_000)
  return sandbox
}

/** Leaves the account no USDC, so that its approval works and its swap does not. */
const emptyOut = ({ contracts }, account) =>
  account.send([
    {
      to: contracts.usdc,
      value: 0n,
      data: `0xa9059cbb${'22'.repeat(20).padStart(64, '0')}${(10n ** 10n).toString(16).padStart(64, '0')}`,
    },
  ])

describe('with Commits', () => {
  const sandbox = sandboxWithAccounts('g2')

  async function requested(kind) {
    const account = await sandbox.kit[kind]()
    const user = await visit(sandbox, 'swap')
    const { commits } = await user.ask(swap, from(account))
    const views = () => Promise.all(commits.map(user.commit))
    return { account, user, commits, views }
  }

  async function bundled(kind = 'delegation') {
    const { user, commits, ...rest } = await requested(kind)
    const { body: granted } = await user.attempt(commits[0], { transport: 'send_calls' })
    const path = `/api/commits/${granted.commit_id}/wallet-attempts/${granted.attempt_id}/report`
    const report = (body) => user.request('POST', path, body)
    return { ...rest, user, commits, granted, report, calls: granted.request.calls.map(callOf) }
  }

  describe.each(['userOperation', 'delegation', 'safe'])('a %s account', (kind) => {
    test('sends step by step through a relayer, and its second hash goes unreported', async () => {
      const { account, user, commits, views } = await requested(kind)
      const hashes = []
      for (const commit of commits) {
        const { body: granted } = await user.attempt(commit)
        hashes.push(await account.send([callOf(granted.request.transaction)]))
        if (hashes.length === 1) await user.report(granted, hashes[0])
      }
      expect((await user.readTurn()).answer).toContain('**Done.**')
      expect(await views()).toMatchObject(
        hashes.map((transaction_id) => ({ state: 'confirmed', transaction_id })),
      )
    })

    test.each([
      ['confirmed', '**Done.**'],
      ['failed', 'failed inside a transaction that was mined'],
    ])('sends a bundle whose members are all %s', async (state, words) => {
      const { account, user, views, calls, report } = await bundled(kind)
      if (state === 'failed') await emptyOut(sandbox, account)
      const hash = await account.send(calls)
      expect((await user.chain.getTransactionReceipt({ hash })).status).toBe('success')
      await report({ kind: 'calls', transaction_ids: [hash] })
      const { answer } = await user.readTurn()
      expect(answer).toContain(words)
      expect(answer).not.toMatch(/rejected|never sent/)
      expect(await views()).toMatchObject([
        { state, transaction_id: hash, wallet_attempt: { transport: 'send_calls' } },
        { state, transaction_id: hash, wallet_attempt: null },
      ])
    })
  })

  test('a bundle is the reviewed calls, granted once, on member 0 alone', async () => {
    const { user, commits, granted, calls, report, account } = await bundled()
    expect(commits[0].supported_transports).toContain('send_calls')
    expect(granted.request).toMatchObject({ kind: 'wallet_calls', signer: account.address })
    expect(calls).toEqual(commits[0].review.request.transactions.map(callOf))
    for (const commit of commits) expect((await user.attempt(commit)).status).toBe(409)
    const single = { kind: 'transaction', transaction_id: `0x${'1'.repeat(64)}` }
    expect((await report(single)).status).toBe(409)
  })

  test.skipIf(!contractAvailable)(
    'a bundle keeps the contract, but for its own names',
    async () => {
      const { granted, views } = await bundled()
      const asOld = (value) =>
        JSON.parse(JSON.stringify(value).replaceAll('send_calls', 'browser_send'))
      expect(
        contractErrors('CommitWalletAttemptView', { ...asOld(granted), request: null }),
      ).toEqual([])
      for (const view of await views())
        expect(contractErrors('CommitView', asOld(view))).toEqual([])
    },
  )

  test.each([
    [{ kind: 'rejected' }, 'rejected', 'You rejected the request'],
    [{ kind: 'calls_not_submitted', calls_id: '0x01' }, 'failed', 'The wallet reported a failure'],
  ])('%j ends every member', async (body, state, words) => {
    const { user, views, report } = await bundled()
    await report(body)
    expect((await user.readTurn()).answer).toContain(words)
    expect((await views()).map((view) => view.state)).toEqual([state, state])
  })

  test('a bundle of which one call landed is half landed', async () => {
    const { account, user, views, calls, report } = await bundled()
    const hash = await account.send(calls.slice(0, 1))
    await report({ kind: 'calls', transaction_ids: [hash] })
    expect((await user.readTurn()).answer).toContain('Only 1 of 2 steps landed')
    expect(await views()).toMatchObject([
      { state: 'confirmed', transaction_id: hash },
      { state: 'failed', transaction_id: null },
    ])
  })

  test("another account's bundle of the same calls is a mismatch, and no rejection", async () => {
    const { user, views, calls, report } = await bundled()
    const hash = await (await sandbox.kit.delegation()).send(calls)
    await report({ kind: 'calls', transaction_ids: [hash] })
    expect((await user.readTurn()).answer).toContain('mined, but not the one I expected')
    expect((await views())[0].wallet_attempt.state).toBe('mismatched')
  })

  describe.each([true, false])('a Safe, deployed: %s', (isDeployed) => {
    async function safe() {
      const { address, sign, creation } = await sandbox.kit.safe({ isDeployed })
      async function signHash(hash) {
        const signature = await sign({ hash })
        const { factory, factoryData: data } = creation
        return isDeployed
          ? signature
          : serializeErc6492Signature({ address: factory, data, signature })
      }
      return { address, signHash }
    }

    test("signs a message, which another Safe's signature cannot", async () => {
      const [own, other] = [await safe(), await safe()]
      const user = await visit(sandbox, 'orders')
      const [commit] = (await user.ask('Prove that I own this wallet', from(own))).commits
      const handIn = async ({ signHash }) =>
        user.request('POST', `/api/commits/${commit.commit_id}/manual`, {
          kind: 'signed',
          payloads: [await signHash(hashMessage(commit.action.payload.message.message))],
          version: commit.version,
          review_digest: commit.review.digest,
        })
      expect((await handIn(other)).body.code).toBe('commit_signature_invalid')
      expect((await handIn(own)).body.state).toBe('confirmed')
      expect((await user.readTurn()).answer).toContain(`smart account \`${own.address}\``)
    })
  })
})

describe('with Actions', () => {
  const sandbox = sandboxWithAccounts('actions')

  async function answer(resultFor) {
    const account = await sandbox.kit.safe()
    const user = await visit(sandbox, 'swap')
    await user.start(swap, from(account))
    const events = async () => (await user.request('GET', user.chatPath)).body.events
    const find = (check) => vi.waitUntil(async () => (await events()).findLast(check), 10_000)
    const { id, revision, request } = await find(({ type }) => type === 'action')
    const result = await resultFor(account, request.transactions.map(callOf))
    await user.request('POST', `${user.chatPath}/actions/${id}/result`, { revision, result })
    await find(({ state }) => state === 'complete')
    return (await find(({ content }) => content)).content
  }

  test.each([
    [false, /Done/],
    [true, /1\. .*failed inside.*2\. .*failed inside/s],
  ])('one hash on every leg is judged by its inside, failing: %s', async (fails, words) => {
    const said = await answer(async (account, calls) => {
      if (fails) await emptyOut(sandbox, account)
      const transactionId = await account.send(calls)
      const legs = ['leg_1', 'leg_2'].map((id) => ({ id, status: 'submitted', transactionId }))
      return { status: 'submitted', legs }
    })
    expect(said).toMatch(words)
  })

  test.each([
    'The transaction differed from the one that the user reviewed',
    'The outcome is unknown. It may have been sent',
    'It never reached the wallet',
  ])('"%s" is passed on, and not called a rejection', async (reason) => {
    const said = await answer(() => ({ status: 'rejected', reason }))
    expect(said).toContain(reason)
    expect(said).not.toContain('You rejected')
  })
})
