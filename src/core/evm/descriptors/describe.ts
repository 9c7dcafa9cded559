import {
  resolveCalldataDescriptor,
  resolveTypedDataDescriptor,
} from '@ethereum-sourcify/clear-signing'
import { PlaygroundError } from '../../base/errors.ts'
import { type Description, descriptionSchema } from '../../thread/description.ts'
import { parseTypedData } from '../messages/typed-data.ts'
import { applyDescriptor } from './apply-descriptor.ts'
import { parseDescriptor } from './parse-descriptor.ts'
import { openRegistry, type RegistryAccess } from './registry.ts'
import { publicRegistry } from './registry-url.ts'
import { contractOf, type Subject } from './subject.ts'

/** As with an ABI, it is for the contract that it was pasted at, whichever deployments it lists. */
export async function describeByPasted(subject: Subject, text: string): Promise<Description> {
  const deployments = [{ chainId: subject.chainId, address: contractOf(subject) ?? '' }]
  const context = { contract: { deployments }, eip712: { deployments } }
  const result = await applyDescriptor(
    { ...parseDescriptor(text), context },
    subject,
    'pasted',
  ).catch(() => ({ problem: 'One of its fields is not as ERC-7730 defines it.' }))
  if (!('problem' in result)) return descriptionSchema.parse(result)
  const key = subject.kind === 'call' ? "the function's signature" : 'the whole EIP-712 type'
  throw new PlaygroundError('bad-input', 'That descriptor cannot describe this request.', {
    hint: result.problem ?? `It needs a format with an intent, under ${key} with its names.`,
  })
}

export async function describeByRegistry(
  subject: Subject,
  url: string,
  access: RegistryAccess,
): Promise<Description | undefined> {
  if (!contractOf(subject)) return undefined
  const resolver = await openRegistry(access, url, subject.kind)
  const options = { type: 'custom', resolver } as const
  const found = await (subject.kind === 'call'
    ? resolveCalldataDescriptor(subject.chainId, subject.to, options)
    : resolveTypedDataDescriptor(
        { ...parseTypedData(subject.json), account: subject.from },
        options,
      ))
  if ('warning' in found) return undefined
  const source = url === publicRegistry ? 'registry' : 'other-registry'
  // Whatever is logged has to read back.
  return descriptionSchema.safeParse(await applyDescriptor(found.descriptor, subject, source)).data
}
