import {
  type Descriptor,
  type DisplayField,
  type DisplayModel,
  type ExternalDataProvider,
  eip712,
  format,
  formatTypedData,
  isFieldGroup,
} from '@ethereum-sourcify/clear-signing'
import {
  type AbiFunction,
  decodeFunctionData,
  type Hex,
  keccak256,
  parseAbiItem,
  stringToHex,
  zeroAddress,
} from 'viem'
import { toAddress } from '../../base/address.ts'
import { shortHex } from '../../base/format.ts'
import { knownChains } from '../../base/known-chains.ts'
import type { Description, Part } from '../../thread/description.ts'
import { parseTypedData } from '../messages/typed-data.ts'
import { contractOf, type Subject } from './subject.ts'

const limits = { dataBytes: 32 * 1024, fields: 200, text: 300 }
const nativeStandIn = `0x${'e'.repeat(40)}`

const clip = (text: string) => (text.length > limits.text ? `${text.slice(0, limits.text)}…` : text)

/**
 * The library returns only text. Told that each token has no decimals and a symbol that no request
 * can guess, it writes amounts in a form that `partsOf` reads back exactly.
 */
function createMarks(ownChain: number) {
  const mark = crypto.randomUUID()
  const unit = (symbol: string) => ({ name: symbol, symbol, decimals: 0 })
  const provider: ExternalDataProvider = {
    resolveToken: async (chainId, token) =>
      unit(
        chainId === ownChain
          ? mark + token
          : `base units of token ${shortHex(toAddress(token))} on chain ${chainId}`,
      ),
    resolveLocalName: async (address) => ({ name: `${mark}@${address}`, typeMatch: true }),
    async resolveChainInfo(chainId) {
      const known = knownChains.find(({ id }) => id === chainId)
      const elsewhere = known?.nativeCurrency ?? unit('base units of its native coin')
      return {
        name: known?.name ?? `Chain ${chainId}`,
        nativeCurrency: chainId === ownChain ? unit(mark + nativeStandIn) : elsewhere,
      }
    },
  }
  const marked = new RegExp(`(?:(?<![\\w.-])(\\d{1,78}) )?${mark}(@?)(0x[0-9a-f]{40})`, 'g')

  function partsOf(text: string): Part[] {
    const parts: Part[] = []
    let end = 0
    for (const { 0: whole, 1: digits, 2: isParty, 3: hex = '', index } of text.matchAll(marked)) {
      const address = toAddress(hex)
      // No token is at either address, and protocols use both for the native coin.
      const asset = hex === nativeStandIn || hex === zeroAddress ? 'native' : address
      parts.push(
        { text: clip(text.slice(end, index) + (isParty && digits ? `${digits} ` : '')) },
        isParty ? { address } : { asset, ...(digits && { amount: BigInt(digits) }) },
      )
      end = index + whole.length
    }
    parts.push({ text: clip(text.slice(end)) })
    return parts.filter((part) => !('text' in part) || part.text !== '')
  }
  return { provider, partsOf }
}

/**
 * The format whose function these bytes decode as. The library takes a length in calldata on trust,
 * so that a false one would hang the page, and reads bytes that are missing as zeroes.
 */
function formatKeyOf({ display }: Descriptor, data: Hex): string | undefined {
  if (data.length > 2 * limits.dataBytes) return undefined
  return Object.keys(display?.formats ?? {}).find((key) => {
    try {
      const item = parseAbiItem(`function ${key}` as string) as AbiFunction
      return decodeFunctionData({ abi: [item], data })
    } catch {
      return false
    }
  })
}

async function display(
  descriptor: Descriptor,
  subject: Subject,
  externalDataProvider: ExternalDataProvider,
): Promise<DisplayModel> {
  const typed = subject.kind === 'typed-data' ? parseTypedData(subject.json) : undefined
  const key = typed
    ? eip712.computeEncodeType(typed.primaryType, typed.types)
    : subject.kind === 'call' && formatKeyOf(descriptor, subject.data)
  const spec = key && descriptor.display?.formats?.[key]
  if (!spec) return {}
  const id = `eip155:${subject.chainId}:${contractOf(subject)?.toLowerCase()}`
  const entry = { path: 'only', encodeTypeHashes: [keccak256(stringToHex(key))] }
  // It is handed out once, so that the library opens no call inside this one unchecked.
  const unused = [{ ...descriptor, display: { ...descriptor.display, formats: { [key]: spec } } }]
  const resolver = {
    index: {
      calldataIndex: { [id]: entry.path },
      typedDataIndex: { [id]: { [typed?.primaryType ?? '']: [entry] } },
    },
    fetchDescriptor: async () => unused.pop() ?? {},
  }
  const options = {
    externalDataProvider,
    descriptorResolverOptions: { type: 'custom', resolver } as const,
  }
  return subject.kind === 'call'
    ? format(subject, options)
    : formatTypedData({ ...parseTypedData(subject.json), account: subject.from }, options)
}

/** What a descriptor says of a call or a message, or the library's reason for saying nothing. */
export async function applyDescriptor(
  descriptor: Descriptor,
  subject: Subject,
  source: Description['source'],
): Promise<Description | { problem: string | undefined }> {
  const { provider, partsOf } = createMarks(subject.chainId)
  const model = await display(descriptor, subject, provider)
  const intent =
    model.interpolatedIntent ??
    (typeof model.intent === 'object' ? Object.values(model.intent).join(', ') : model.intent)
  if (!intent?.trim()) return { problem: model.warnings?.[0]?.message }

  function rowsOf({ label, value, rawAddress, embeddedCalldata }: DisplayField, group?: string) {
    const name = clip(group && group !== label ? `${group}: ${label}` : `${label}`)
    const callee = embeddedCalldata?.callee
    return [
      ...(callee ? [{ label: `${name} to`, parts: [{ address: toAddress(callee) }] }] : []),
      { label: name, parts: rawAddress ? [{ address: toAddress(rawAddress) }] : partsOf(value) },
    ]
  }
  const fields = (model.fields ?? []).flatMap((field) =>
    isFieldGroup(field) ? field.fields.flatMap((one) => rowsOf(one, field.label)) : rowsOf(field),
  )
  // Showing only some would hide the rest.
  if (fields.length > limits.fields) return { problem: `It gives over ${limits.fields} fields.` }
  const owner = model.metadata?.owner?.slice(0, 80)
  return { source, ...(owner && { owner }), intent: partsOf(intent), fields }
}
