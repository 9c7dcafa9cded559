import { type Address, type Client, erc20Abi, maxUint256, numberToHex, parseUnits } from 'viem'
import { getChainId, getCode, readContract } from 'viem/actions'
import { badInput, PlaygroundError } from '../base/errors.ts'
import { fieldsOf } from '../base/fields-of.ts'
import { formatAmount, shorten } from '../base/format.ts'
import { revertDataOf } from './simulate/rpc-failure.ts'

type Holding = { token: Address; account: Address }

const checkIt = "Check the token's address, and that it is for this chain."

/** viem calls every fault of anvil's "an internal error", and keeps its words apart. */
const wordsOf = (error: unknown) => String(fieldsOf(error).details ?? '')

/** Reads a token, and says why when the address is none. */
async function ask<Answer>(client: Client, token: Address, read: Promise<Answer>) {
  try {
    return await read
  } catch (cause) {
    const said = wordsOf(cause)
    // viem takes an internal error for a revert, so the node's own words decide.
    if (said && !revertDataOf({ message: said })) {
      const hint = 'Try again.'
      throw new PlaygroundError('chain', `The token ${token} could not be read.`, {
        hint,
        detail: said,
      })
    }
    const where = `${token} on chain ${await getChainId(client)}`
    throw (await getCode(client, { address: token }))
      ? badInput(`The contract at ${where} is no ERC-20 token.`, checkIt)
      : badInput(`There is no contract at ${where}.`, checkIt)
  }
}

function balanceOf(client: Client, { token, account }: Holding) {
  const call = {
    address: token,
    abi: erc20Abi,
    functionName: 'balanceOf',
    args: [account],
  } as const
  return ask(client, token, readContract(client, call))
}

/** On an anvil, sets a balance in the token's storage. No transaction is sent. */
export async function setTokenBalance(client: Client, holding: Holding, amount: bigint) {
  const { token, account } = holding
  if ((await balanceOf(client, holding)) === amount) return
  const params = [account, token, numberToHex(amount)]
  await client.request({ method: 'anvil_dealERC20', params } as never).catch((cause) => {
    throw new PlaygroundError('chain', `A balance of the token ${token} cannot be set.`, {
      hint: 'A token that computes its balances, as a rebasing one does, needs an account that already holds it.',
      detail: wordsOf(cause),
    })
  })
}

/** Adds an amount as a person writes it, such as 2.5. Resolves to the new balance, in words. */
export async function giveToken(client: Client, holding: Holding, amount: string): Promise<string> {
  const token = { address: holding.token, abi: erc20Abi }
  const held = await balanceOf(client, holding)
  const decimals = await ask(
    client,
    token.address,
    readContract(client, { ...token, functionName: 'decimals' }),
  )
  const [isNumber, fraction = ''] = /^\d{1,78}(?:\.(\d+))?$/.exec(amount) ?? []
  if (!isNumber || fraction.length > decimals) {
    throw badInput(
      'That is no amount of this token.',
      `Write digits, with at most ${decimals} after the point.`,
    )
  }
  const balance = held + parseUnits(amount, decimals)
  if (balance > maxUint256) throw badInput('No account can hold that much.', 'Give less.')
  await setTokenBalance(client, holding, balance)
  const symbol = await readContract(client, { ...token, functionName: 'symbol' }).catch(
    () => 'tokens',
  )
  return `${formatAmount(balance, decimals)} ${shorten(symbol, 20)}`
}
