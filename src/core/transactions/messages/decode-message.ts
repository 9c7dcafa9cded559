import { type Address, maxUint256 } from 'viem'
import * as z from 'zod/mini'
import { addressSchema as address, amountSchema as amount } from '../../schemas.ts'
import type { Intent } from '../decode/intent.ts'
import type { MessagePayload } from '../request.ts'
import { parseTypedData } from './typed-data.ts'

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
    { spender: address, value: amount, deadline: amount },
    ({ spender, value, deadline }, token) => [
      { kind: 'allow', via: 'permit', token, spender, amount: value, deadline },
    ],
  ),
  // DAI, where an expiry of zero means never.
  reader(
    { spender: address, allowed: z.boolean(), expiry: amount },
    ({ spender, allowed, expiry }, token) => [
      {
        kind: 'allow',
        via: 'permit',
        token,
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

/** What a signature would allow. */
export function decodeMessage(payload: MessagePayload): Intent[] {
  if (payload.kind === 'personal') return [{ kind: 'sign', subject: 'a message' }]
  const { domain, message, primaryType } = parseTypedData(payload.json)
  const contract = address.safeParse(domain.verifyingContract).data
  for (const read of permitReaders) {
    const intents = contract && read(message, contract)
    if (intents?.length) return intents
  }
  return [{ kind: 'sign', subject: `a message of type ${primaryType}` }]
}
