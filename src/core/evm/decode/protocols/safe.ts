import { type Address, type Hex, parseAbi, zeroAddress } from 'viem'
import * as z from 'zod/mini'
import { addressSchema as address } from '../../../base/address.ts'
import { amountSchema as amount, hexSchema } from '../../../base/schemas.ts'
import type { Call } from '../../../thread/request.ts'
import { ifReadable, multiSendAbi, unpackMultiSend } from '../../receipts/account-calls.ts'
import { type Decoder, fieldsOf, match, type Scope } from '../decoder.ts'
import type { Intent } from '../intent.ts'

// From @safe-global/safe-deployments: MultiSend and MultiSendCallOnly, of 1.1.1 to 1.4.1.
const olderMultiSends: Address[] = [
  '0x8D29bE29923b68abfDD21e541b9374737B49cdAD',
  '0xA238CBeb142c10Ef7Ad8442C6D1f9E89e07e7761',
  '0x998739BFdAAdde7C933B942a68053933098f9EDa',
  '0x0dFcccB95225ffB03c6FBB2559B530C2B7C8A912',
  '0x40A2aCCbd92BCA938b02010E17A5b8929b49130D',
  '0xA1dabEF33b3B82c7814B6D82A79e50F4AC44102B',
  '0xf220D3b4DFb23C4ade8C88E526C1353AbAcbC38F',
  '0x38869bf66a61cF6bDB996A6aE40D5853Fd43B526',
  '0x309D0B190FeCCa8e1D5D8309a16F7e3CB133E885',
  '0x9641d764fc13c8B624c04430C7356C1C7C8102e2',
  '0x0408EF011960d02349d50286D20531229BCef773',
]
/** Those of 1.5.0 take the zero address to mean the Safe itself. */
const newerMultiSends: Address[] = [
  '0x218543288004CD07832472D464648173c77D7eB7',
  '0xA83c336B20401Af773B6219BA5027174338D1836',
]
const multiSends = [...olderMultiSends, ...newerMultiSends]

const execAbi = parseAbi([
  'function execTransaction(address to, uint256 value, bytes data, uint8 operation, uint256 safeTxGas, uint256 baseGas, uint256 gasPrice, address gasToken, address refundReceiver, bytes signatures)',
  'function approveHash(bytes32 hash)',
])
const settingsAbi = parseAbi([
  'function addOwnerWithThreshold(address owner, uint256 threshold)',
  'function removeOwner(address previous, address owner, uint256 threshold)',
  'function swapOwner(address previous, address oldOwner, address newOwner)',
  'function changeThreshold(uint256 threshold)',
  'function enableModule(address module)',
  'function disableModule(address previous, address module)',
  'function setGuard(address guard)',
  'function setModuleGuard(address guard)',
  'function setFallbackHandler(address handler)',
])

const safeTxType =
  'address to,uint256 value,bytes data,uint8 operation,uint256 safeTxGas,uint256 baseGas,uint256 gasPrice,address gasToken,address refundReceiver,uint256 nonce'
const safeTxSchema = z.object({
  to: address,
  value: amount,
  data: hexSchema,
  operation: amount,
  safeTxGas: amount,
  baseGas: amount,
  gasPrice: amount,
  gasToken: address,
  refundReceiver: address,
})
type SafeTx = z.infer<typeof safeTxSchema>

/** A call costs up to this beside the gas that it is given: a cold, new account that is sent value. */
const callOverheadGas = 40_000n

const control = (change: string, party?: Address): Intent => ({ kind: 'control', change, party })
const threshold = (count: bigint) =>
  control(`Require ${count} ${count === 1n ? 'signature' : 'signatures'} from now on`)
const setOrClear = (role: string, party: Address) =>
  party === zeroAddress ? control(`Remove the ${role}`) : control(`Set the ${role} to`, party)

function readSettings(data: Hex): Intent[] | undefined {
  const found = match(settingsAbi, data)
  if (!found) return undefined
  const { functionName, args } = found
  switch (functionName) {
    case 'addOwnerWithThreshold':
      return [control('Add the owner', args[0]), threshold(args[1])]
    case 'removeOwner':
      return [control('Remove the owner', args[1]), threshold(args[2])]
    case 'swapOwner':
      return [control('Add the owner', args[2]), control('Remove the owner', args[1])]
    case 'changeThreshold':
      return [threshold(args[0])]
    case 'enableModule':
      return [control('Give full control, with no signatures needed, to the module', args[0])]
    case 'disableModule':
      return [control('Remove the module', args[1])]
    case 'setGuard':
      return [setOrClear('transaction guard', args[0])]
    case 'setModuleGuard':
      return [setOrClear('module guard', args[0])]
    case 'setFallbackHandler':
      return [setOrClear('fallback handler', args[0])]
  }
}

function readOperation(call: Call, operation: number, safe: Address, scope: Scope): Intent[] {
  if (operation === 0) return scope.read(call, safe)
  const delegatecall = (target: Address): Intent[] => [{ kind: 'delegatecall', target }]
  const packed = multiSends.includes(call.to) && match(multiSendAbi, call.data)?.args[0]
  const calls = packed && ifReadable(() => unpackMultiSend(packed))
  if (!calls || calls.length === 0) return delegatecall(call.to)
  return calls.flatMap(({ operation, ...inner }) => {
    const to = inner.to === zeroAddress && newerMultiSends.includes(call.to) ? safe : inner.to
    return operation === 0 ? scope.read({ ...inner, to }, safe) : delegatecall(to)
  })
}

function refundOf({ safeTxGas, baseGas, gasPrice, gasToken, refundReceiver }: SafeTx): Intent[] {
  if (gasPrice === 0n) return []
  const asset = gasToken === zeroAddress ? 'native' : gasToken
  const amount = (safeTxGas + baseGas + callOverheadGas) * gasPrice
  const receiver = refundReceiver === zeroAddress ? undefined : refundReceiver
  return [{ kind: 'refund', asset, amount, receiver }]
}

function readSafeTx(safeTx: SafeTx, safe: Address, scope: Scope): Intent[] {
  const { to, value, data, operation } = safeTx
  const intents = readOperation({ to, value, data }, Number(operation), safe, scope)
  return [...intents, ...refundOf(safeTx)].map((intent) => ({ safe, ...intent }))
}

export const safe: Decoder = {
  contracts: { 'Safe MultiSend': multiSends },
  call(call, scope) {
    const found = match(execAbi, call.data)
    // A Safe takes a change of its settings from itself alone.
    if (!found) return call.to === scope.sender ? readSettings(call.data) : undefined
    if (found.functionName === 'approveHash')
      return control('Approve a transaction, of which only the hash is given, for', call.to)
    const [to, value, data, operation, safeTxGas, baseGas, gasPrice, gasToken, refundReceiver] =
      found.args
    const refund = { safeTxGas, baseGas, gasPrice, gasToken, refundReceiver }
    return readSafeTx({ to, value, data, operation: BigInt(operation), ...refund }, call.to, scope)
  },
  message(data, scope) {
    const type = data.types.SafeTx?.map(({ type, name }) => `${type} ${name}`).join()
    if (data.primaryType !== 'SafeTx' || type !== safeTxType || !scope.contract) return undefined
    const safeTx = fieldsOf(safeTxSchema, data)
    return safeTx && readSafeTx(safeTx, scope.contract, scope)
  },
}
