import { type Address, parseAbiParameter } from 'viem'
import type { TypedData } from '../../messages/typed-data.ts'
import { permit2 } from '../contract-facts.ts'
import { assetAt, type Decoder } from '../decoder.ts'
import { signedStruct } from '../signed-struct.ts'

const witnessed = <const Fields extends string>(fields: Fields) =>
  `((address token, uint256 amount) permitted, address spender, uint256 nonce, uint256 deadline, (Info info, ${fields}) witness) PermitWitnessTransferFrom` as const

const structs = [
  'struct Info { address reactor; address swapper; uint256 nonce; uint256 deadline; address additionalValidationContract; bytes additionalValidationData; }',
  'struct Output { address token; uint256 startAmount; uint256 endAmount; address recipient; }',
  'struct Curve { uint256 relativeBlocks; int256[] relativeAmounts; }',
  'struct V3Input { address token; uint256 startAmount; Curve curve; uint256 maxAmount; uint256 adjustmentPerGweiBaseFee; }',
  'struct V3Output { address token; uint256 startAmount; Curve curve; address recipient; uint256 minAmount; uint256 adjustmentPerGweiBaseFee; }',
  'struct PriorityInput { address token; uint256 amount; uint256 mpsPerPriorityFeeWei; }',
  'struct PriorityOutput { address token; uint256 amount; uint256 mpsPerPriorityFeeWei; address recipient; }',
] as const

const dutch = parseAbiParameter([
  witnessed(
    'uint256 decayStartTime, uint256 decayEndTime, address exclusiveFiller, uint256 exclusivityOverrideBps, address inputToken, uint256 inputStartAmount, uint256 inputEndAmount, Output[] outputs',
  ),
  ...structs,
])
const dutchV2 = parseAbiParameter([
  witnessed(
    'address cosigner, address baseInputToken, uint256 baseInputStartAmount, uint256 baseInputEndAmount, Output[] baseOutputs',
  ),
  ...structs,
])
const dutchV3 = parseAbiParameter([
  witnessed('address cosigner, uint256 startingBaseFee, V3Input baseInput, V3Output[] baseOutputs'),
  ...structs,
])
const priority = parseAbiParameter([
  witnessed(
    'address cosigner, uint256 auctionStartBlock, uint256 baselinePriorityFeeWei, PriorityInput input, PriorityOutput[] outputs',
  ),
  ...structs,
])

const readOrder = (data: TypedData) =>
  signedStruct(dutch, data) ??
  signedStruct(dutchV2, data) ??
  signedStruct(dutchV3, data) ??
  signedStruct(priority, data)

type Witness = NonNullable<ReturnType<typeof readOrder>>['witness']

/** An auction ends on its worst price, so each output counts at its least. */
function outputsOf(witness: Witness) {
  return ('outputs' in witness ? witness.outputs : witness.baseOutputs).map((output) => ({
    asset: assetAt(output.token),
    to: output.recipient,
    amount:
      'endAmount' in output
        ? output.endAmount
        : 'minAmount' in output
          ? output.minAmount
          : output.amount,
  }))
}

function isInputFixed(witness: Witness, most: bigint): boolean {
  if ('input' in witness) return witness.input.mpsPerPriorityFeeWei === 0n
  if ('baseInput' in witness) return witness.baseInput.startAmount === most
  return most === ('outputs' in witness ? witness.inputStartAmount : witness.baseInputStartAmount)
}

const reactors: Record<number, Address[]> = {
  1: [
    '0x6000da47483062A0D734Ba3dc7576Ce6A0B645C4',
    '0x00000011F84B9aa48e5f8aA8B9897600006289Be',
    '0x0000000015757c461808EA25Eb309638B62681cf',
  ],
  10: ['0x000000000923439A92daE8930613568824108631'],
  130: ['0x00000006021a6Bce796be7ba509BBBA71e956e37', '0x000000005aF66799D1a6317714D66800f9CA1406'],
  137: ['0x6000da47483062A0D734Ba3dc7576Ce6A0B645C4', '0x00000000bAB6E234db8AD638B6A6395b7c499Bc4'],
  8453: [
    '0x000000001Ec5656dcdB24D90DFa42742738De729',
    '0x000000008a8330B5d1F43A62Bf4C673A49f27ba0',
  ],
  42161: [
    '0x1bd1aAdc9E230626C44a139d7E70d842749351eb',
    '0xB274d5F4b833b61B340b654d600A864fB604a87c',
  ],
}

export const uniswapX: Decoder = {
  contracts: { UniswapX: reactors },
  message(data, { contract, chainId }) {
    const order = readOrder(data)
    if (!order || contract !== permit2) return undefined
    const { permitted, spender, deadline, witness } = order
    // Only the spender enforces a witness. To any other, this is a plain permit to take the tokens.
    if (!reactors[chainId]?.some((reactor) => reactor === spender)) return undefined
    const outputs = outputsOf(witness)
    const [main] = outputs
      .filter(({ asset }) => asset === outputs[0]?.asset)
      .sort((a, b) => Number(b.amount - a.amount))
    if (!main) return undefined
    return {
      kind: 'swap',
      isOrder: true,
      router: spender,
      pulledBy: permit2,
      exact: isInputFixed(witness, permitted.amount) ? 'in' : 'out',
      assetIn: permitted.token,
      amountIn: permitted.amount,
      assetOut: main.asset,
      amountOut: main.amount,
      to: main.to,
      deadline,
      fees: outputs.filter((output) => output !== main),
    }
  },
}
