import { type Address, type DecodeFunctionDataReturnType, maxUint256, parseAbi } from 'viem'
import * as z from 'zod/mini'
import { addressSchema as address } from '../../../base/address.ts'
import { amountSchema as amount } from '../../../base/schemas.ts'
import { permit2 } from '../contract-facts.ts'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'

export const permit2Abi = parseAbi([
  'struct Details { address token; uint160 amount; uint48 expiration; uint48 nonce; }',
  'function approve(address token, address spender, uint160 amount, uint48 expiration)',
  'function permit(address owner, (Details details, address spender, uint256 sigDeadline) single, bytes signature)',
  'function permit(address owner, (Details[] details, address spender, uint256 sigDeadline) batch, bytes signature)',
  'function transferFrom(address from, address to, uint160 amount, address token)',
  'function lockdown((address token, address spender)[] approvals)',
])

function readPermit2Call({
  functionName,
  args,
}: DecodeFunctionDataReturnType<typeof permit2Abi>): Intent[] | undefined {
  const allow = { kind: 'allow', via: 'permit2' } as const
  switch (functionName) {
    case 'approve':
      return [
        { ...allow, token: args[0], spender: args[1], amount: args[2], expiresAt: BigInt(args[3]) },
      ]
    case 'permit': {
      const { details, spender, sigDeadline: deadline } = args[1]
      return [details].flat().map(({ token, amount, expiration }) => ({
        ...allow,
        owner: args[0],
        token,
        spender,
        amount,
        deadline,
        expiresAt: BigInt(expiration),
      }))
    }
    case 'transferFrom':
      return [{ kind: 'send', owner: args[0], to: args[1], amount: args[2], asset: args[3] }]
    case 'lockdown':
      return args[0].map(({ token, spender }) => ({ ...allow, token, spender, amount: 0n }))
  }
}

function reader<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  read: (message: z.infer<z.ZodMiniObject<Shape>>, contract: Address) => Intent[],
) {
  const schema = z.object(shape)
  return (message: unknown, contract: Address) => {
    const parsed = schema.safeParse(message).data
    return parsed && read(parsed, contract)
  }
}

const oneOrMany = <Item>(item: z.ZodMiniType<Item>) => z.union([z.array(item), item])

// Permits are known by their fields and not by their type's name, which a contract is free to choose.
const permitReaders = [
  // ERC-2612
  reader(
    { owner: z.optional(address), spender: address, value: amount, deadline: amount },
    ({ owner, spender, value, deadline }, token) => [
      { kind: 'allow', via: 'permit', token, owner, spender, amount: value, deadline },
    ],
  ),
  // DAI, where an expiry of zero means never.
  reader(
    { holder: z.optional(address), spender: address, allowed: z.boolean(), expiry: amount },
    ({ holder: owner, spender, allowed, expiry }, token) => [
      {
        kind: 'allow',
        via: 'permit',
        token,
        owner,
        spender,
        amount: allowed ? maxUint256 : 0n,
        deadline: expiry || maxUint256,
      },
    ],
  ),
  // ERC-4494
  reader(
    { spender: address, tokenId: amount, deadline: amount },
    ({ spender, tokenId, deadline }, token) => [
      { kind: 'allow-nft', token, spender, id: tokenId, deadline },
    ],
  ),
  // Permit2 allowances
  reader(
    {
      details: oneOrMany(z.object({ token: address, amount, expiration: amount })),
      spender: address,
      sigDeadline: amount,
    },
    ({ details, spender, sigDeadline: deadline }) =>
      [details].flat().map(({ expiration: expiresAt, ...allowed }) => ({
        kind: 'allow',
        via: 'permit2',
        ...allowed,
        spender,
        expiresAt,
        deadline,
      })),
  ),
  // Permit2 one-time transfers
  reader(
    {
      permitted: oneOrMany(z.object({ token: address, amount })),
      spender: address,
      deadline: amount,
    },
    ({ permitted, spender, deadline }) =>
      [permitted].flat().map((allowed) => ({
        kind: 'allow',
        via: 'permit2',
        ...allowed,
        spender,
        deadline,
        expiresAt: deadline,
      })),
  ),
  // ERC-3009, by which USDC moves on a signature alone.
  reader(
    { from: address, to: address, value: amount, validBefore: amount },
    ({ from, to, value, validBefore }, asset) => [
      { kind: 'send', asset, owner: from, to, amount: value, deadline: validBefore },
    ],
  ),
]

const transferFields = ['permitted', 'spender', 'nonce', 'deadline']

export const permits: Decoder = {
  contracts: { Permit2: permit2 },
  usualApproval: 'lasting',
  call({ to, data }) {
    const found = to === permit2 ? match(permit2Abi, data) : undefined
    return found && readPermit2Call(found)
  },
  message({ message }, { contract }) {
    const intents =
      contract &&
      permitReaders.map((read) => read(message, contract)).find((found) => found?.length)
    // A witness says what the spender owes in return, and no venue's decoder has read this one.
    const hasWitness =
      'permitted' in message && Object.keys(message).some((name) => !transferFields.includes(name))
    return intents && hasWitness
      ? [...intents, { kind: 'sign', subject: 'terms that cannot be checked' }]
      : intents
  },
}
