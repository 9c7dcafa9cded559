import { type Address, parseAbiParameter } from 'viem'
import type { Decoder } from '../decoder.ts'
import { signedStruct } from '../signed-struct.ts'

const orderV1 = parseAbiParameter(
  '(uint256 salt, address maker, address signer, address taker, uint256 tokenId, uint256 makerAmount, uint256 takerAmount, uint256 expiration, uint256 nonce, uint256 feeRateBps, uint8 side, uint8 signatureType) Order',
)
const orderV2 = parseAbiParameter(
  '(uint256 salt, address maker, address signer, uint256 tokenId, uint256 makerAmount, uint256 takerAmount, uint8 side, uint8 signatureType, uint256 timestamp, bytes32 metadata, bytes32 builder) Order',
)
// Written out, since a field named `address` is not valid Solidity.
const logIn = {
  name: 'ClobAuth',
  type: 'tuple',
  components: [
    { name: 'address', type: 'address' },
    { name: 'timestamp', type: 'string' },
    { name: 'nonce', type: 'uint256' },
    { name: 'message', type: 'string' },
  ],
} as const

const markets = {
  polymarketV1: {
    chainId: 137,
    collateral: '0x2791Bca1f2de4661ED88A30C99A7a9449Aa84174',
    exchanges: [
      '0x4bFb41d5B3570DeFd03C39a9A4D8dE6Bd8B8982E',
      '0xC5d563A36AE78145C45a50134d48A1215220f80a',
    ],
  },
  polymarketV2: {
    chainId: 137,
    collateral: '0xC011a7E12a19f7B1f670d46F03B03f3342E82DFB',
    exchanges: [
      '0xE111180000d2663C0091e4f400237545B87B996B',
      '0xe2222d279d744050d28e00520010520000310F59',
      '0xe3333700cA9d93003F00f0F71f8515005F6c00Aa',
    ],
  },
  limitless: {
    chainId: 8453,
    collateral: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
    exchanges: [
      '0xa4409D988CA2218d956BeEFD3874100F444f0DC3',
      '0xF1De958F8641448A5ba78c01f434085385Af096D',
      '0x05c748E2f4DcDe0ec9Fa8DDc40DE6b867f923fa5',
      '0x5a38afc17F7E97ad8d6C547ddb837E40B4aEDfC6',
      '0x46e607D3f4a8494B0aB9b304d1463e2F4848891d',
      '0xe3E00BA3a9888d1DE4834269f62ac008b4BB5C47',
    ],
  },
} satisfies Record<string, { chainId: number; collateral: Address; exchanges: Address[] }>

/** With these, the exchange requires the maker to be the wallet that it derives from the signer. */
const proxySignatureTypes = [1, 2]

/** Polymarket, and Limitless, which runs the same exchange. */
export const outcomeMarkets: Decoder = {
  contracts: {
    Polymarket: { 137: [...markets.polymarketV1.exchanges, ...markets.polymarketV2.exchanges] },
    'Polymarket Neg Risk Adapter': { 137: '0xd91E80cF2E7be2e162c6513ceD06f1dD0dA35296' },
    Limitless: { 8453: markets.limitless.exchanges },
    'Limitless Neg Risk Adapter': {
      8453: [
        '0xb8DAA4C8C9f690396f671BB601727A4c3741340C',
        '0x7afeB946986211950d17f24176039F12c2aB2436',
        '0x6151EF8368b6316c1aa3C68453EF083ad31E712D',
      ],
    },
  },
  usualApproval: 'lasting',
  message(data, { contract, chainId, sender }) {
    const proof = signedStruct(logIn, data)
    if (
      proof?.message === 'This message attests that I control the given wallet' &&
      data.domain.name === 'ClobAuthDomain' &&
      !contract
    ) {
      return { kind: 'log-in', service: 'Polymarket', account: proof.address }
    }

    const order = signedStruct(orderV1, data) ?? signedStruct(orderV2, data)
    if (!order || !contract || order.side > 1) return undefined
    const market = Object.values(markets).find(
      (one) => one.chainId === chainId && one.exchanges.some((exchange) => exchange === contract),
    )
    const isBuy = order.side === 0
    const isProxy =
      market && order.signer === sender && proxySignatureTypes.includes(order.signatureType)
    const { expiration = 0n, feeRateBps = 0n } = 'expiration' in order ? order : {}
    return {
      kind: 'outcome-order',
      exchange: contract,
      side: isBuy ? 'buy' : 'sell',
      outcome: order.tokenId,
      shares: isBuy ? order.takerAmount : order.makerAmount,
      collateral: market?.collateral,
      amount: isBuy ? order.makerAmount : order.takerAmount,
      ...(isProxy ? { to: sender, proxy: order.maker } : { to: order.maker }),
      deadline: expiration || undefined,
      fees: feeRateBps > 0n ? [{ bps: feeRateBps, isCap: true }] : [],
      leavesOut: 'Which market and outcome the shares are of. The order gives only an id.',
    }
  },
}
