import { type Address, type Hex, hexToBytes, parseAbi } from 'viem'
import { type Decoder, decodeExactly, match } from '../decoder.ts'
import { RouterTally, type Trade } from '../router-tally.ts'
import { endsOf, recipientOf, sidesOf } from './uniswap-v3.ts'
import { assetOf, contractBalance, followV4 } from './uniswap-v4.ts'

const abi = parseAbi([
  'function execute(bytes commands, bytes[] inputs)',
  'function execute(bytes commands, bytes[] inputs, uint256 deadline)',
])

/** By chain: version 1.2, then 2.0, then those that followed. */
const routers: Record<number, Address[]> = {
  1: [
    '0x3fC91A3afd70395Cd496C647d5a6CC9D4B2b7FAD',
    '0x66a9893cC07D91D95644AEDD05D03f95e1dBA8Af',
    '0x4C82D1fBFe28C977cBB58D8C7FF8FCF9F70a2cCA',
    '0x23617e59A5925b2A4Bf75d73ff6711cD0b29De85',
    '0xab863E752Bf67D8DCDD929EaAe9Be9dc83Fb3BbB',
  ],
  10: [
    '0xCb1355ff08Ab38bBCE60111F1bb2B784bE25D7e8',
    '0x851116D9223fabED8E56C0E6b8Ad0c31d98B3507',
    '0x8B844f885672f333Bc0042cB669255f93a4C1E6b',
    '0xC09255D86DB563cBc11C2fCf4a0C512e160111B4',
  ],
  137: [
    '0xec7BE89e9d109e7e3Fec59c222CF297125FEFda2',
    '0x1095692A6237d83C6a72F3F5eFEdb9A670C49223',
    '0x8B844f885672f333Bc0042cB669255f93a4C1E6b',
    '0xDc264714F68d84CF29BC605589405E78bDBE7C9f',
  ],
  8453: [
    '0x3fC91A3afd70395Cd496C647d5a6CC9D4B2b7FAD',
    '0x6fF5693b99212Da76ad316178A184AB56D299b43',
    '0xFdf682F51FE81Aa4898F0AE2163d8A55c127fbC7',
    '0xd6145b2D3F379919E8CdEda7B97e37c4b2Ca9c40',
    '0xBE2257d1aAfBE6B73F67A9ac971C2F0B344Bb3c5',
  ],
  42161: [
    '0x5E325eDA8064b456f4781070C0738d849c824258',
    '0xA51afAFe0263b40EdaEf0Df8781eA9aa03E381a3',
    '0x8B844f885672f333Bc0042cB669255f93a4C1E6b',
    '0x2d01411773c8C24805306E89A41F7855C3c4Fe65',
  ],
  84532: [
    '0x492E6456D9528771018DeB9E87ef7750EF184104',
    '0x492E6456D9528771018DeB9E87ef7750EF184104',
    '0x8B844f885672f333Bc0042cB669255f93a4C1E6b',
    '0x8702463e73f74d0b6765aBceb314Ef07aCb92650',
  ],
  11155111: [
    '0x3fC91A3afd70395Cd496C647d5a6CC9D4B2b7FAD',
    '0x3A9D48AB9751398BbFa63ad67599Bb04e4BdF98b',
    '0x7DfD4F31be6814D2906BDE155c3e1B146EAc1468',
    '0x7E4f6c5e954Da5c61B3423D81E2277431Ac043f3',
    '0x5093f1CDED83d99FfEd6602dA6260672ae16787c',
  ],
}

type Command = (input: Hex, tally: RouterTally) => void

const allOr = (amount: bigint) => (amount === contractBalance ? 'all' : amount)

const swap =
  (path: 'bytes' | 'address[]', exact: Trade['exact']): Command =>
  (input, tally) => {
    // Later versions add price limits for each hop, which move the path along by one word.
    const hasHopLimits = BigInt(`0x${input.slice(194, 258)}`) === 0xc0n
    const [to, amount, limit, tokens, isAccountPaying] = decodeExactly(
      `address, uint256, uint256, ${path}, bool${hasHopLimits ? ', uint256[]' : ''}` as string,
      input,
    ) as [Address, bigint, bigint, Hex | Address[], boolean]
    const ends = endsOf(tokens, exact)
    // A V2 pool trades what it was sent, so the step before can pay it directly.
    const addsNothing = amount === 0n || (amount === contractBalance && !isAccountPaying)
    if (path === 'address[]' && exact === 'in' && addsNothing) tally.countAsPaidToPool(ends.assetIn)
    const sides = sidesOf(exact, amount, limit)
    tally.trade({
      ...ends,
      ...sides,
      amountIn: exact === 'in' ? allOr(amount) : limit,
      payer: isAccountPaying ? 'account' : 'router',
      to: recipientOf(to, tally),
    })
  }

const payment =
  (pay: (tally: RouterTally, token: Address, to: Address, amount: bigint) => void): Command =>
  (input, tally) => {
    const [token, to, amount] = decodeExactly('address, address, uint256', input)
    pay(tally, token, recipientOf(to, tally), amount)
  }

const details = '(address, uint160, uint48, uint48)'

function permit(
  tally: RouterTally,
  [token, amount, expiry]: readonly [Address, bigint, number, number],
  spender: Address,
  deadline: bigint,
) {
  const terms = { token, spender, amount, deadline, expiresAt: BigInt(expiry) }
  tally.others.push({ kind: 'allow', via: 'permit2', ...terms })
}

const v4Swap = 0x10
/** The top bit of a command lets it fail, which none of those that move funds can do. */
const commandMask = 0x7f

const commands: Record<number, Command> = {
  0: swap('bytes', 'in'),
  1: swap('bytes', 'out'),
  2: payment((tally, asset, to, amount) => {
    if (to === tally.router) tally.pull(asset, amount)
    else tally.others.push({ kind: 'send', asset, to, amount })
  }),
  3(input, tally) {
    const [[all, ...terms]] = decodeExactly(`(${details}[], address, uint256), bytes`, input)
    for (const one of all) permit(tally, one, ...terms)
  },
  4: payment((tally, token, to, minimum) => {
    // The router reads only the low 160 bits of this minimum.
    tally.sweep(assetOf(token), to, BigInt.asUintN(160, minimum))
  }),
  5: payment((tally, token, to, amount) => {
    const asset = assetOf(token)
    if (amount === contractBalance) tally.sweep(asset, to, 0n)
    else tally.payAmount(asset, to, amount)
  }),
  6: payment((tally, token, to, bps) => tally.payShare(assetOf(token), to, bps)),
  7: payment((tally, token, to, share) => {
    // Here the whole is 10^18. Rounding up keeps the minimum true.
    tally.payShare(assetOf(token), to, (share + 10n ** 14n - 1n) / 10n ** 14n)
  }),
  8: swap('address[]', 'in'),
  9: swap('address[]', 'out'),
  10(input, tally) {
    permit(tally, ...decodeExactly(`(${details}, address, uint256), bytes`, input)[0])
  },
  11(input, tally) {
    const [to, amount] = decodeExactly('address, uint256', input)
    tally.wrap(recipientOf(to, tally), allOr(amount))
  },
  12(input, tally) {
    const [to, minimum] = decodeExactly('address, uint256', input)
    tally.unwrap(recipientOf(to, tally), minimum)
  },
  // A check of a balance moves nothing.
  14() {},
}

export const universalRouter: Decoder = {
  contracts: { 'Uniswap Universal Router': routers },
  usualApproval: 'monthly',
  call(call, scope) {
    const args = match(abi, call.data)?.args
    if (!args) return undefined
    const [codes, inputs, deadline] = args
    // A router that we do not know is read as version 2.0.
    const version = routers[scope.chainId]?.lastIndexOf(call.to) ?? -1
    const v4: Command | undefined =
      version === 0 ? undefined : (input, tally) => followV4(input, tally, version > 1)
    const tally = new RouterTally(call, scope)
    for (const [index, byte] of hexToBytes(codes).entries()) {
      const code = byte & commandMask
      const follow = code === v4Swap ? v4 : commands[code]
      try {
        if (follow) follow(inputs[index] ?? '0x', tally)
        else tally.skip()
      } catch {
        tally.skip()
      }
    }
    return tally.intents({ deadline, viaPermit2: true })
  },
}
