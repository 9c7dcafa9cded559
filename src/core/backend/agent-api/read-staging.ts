import * as z from 'zod/mini'
import { addressSchema } from '../../base/address.ts'
import { fieldsOf } from '../../base/fields-of.ts'
import { amountSchema, chainIdSchema, hexSchema, idSchema, lenient } from '../../base/schemas.ts'
import type { Staged, ThreadEvent } from '../../thread/events.ts'
import { hostToolRole, stageIdsOf } from '../host-tools.ts'

const text = lenient(z.string())

const stagedRecordSchema = z.object({
  pending_tx_id: idSchema,
  chain_kind: text,
  chain_id: lenient(chainIdSchema),
  from: lenient(addressSchema),
  to: lenient(addressSchema),
  value: z.optional(z.unknown()),
  data: lenient(hexSchema),
  label: text,
  kind: text,
  description: text,
})

function readStaged(record: unknown, args: Record<string, unknown>, name?: string): Staged[] {
  const data = fieldsOf(args.data)
  const signature = data.signature || fieldsOf(data.encode).signature
  // Beside a signature, `raw` is a placeholder and the host encodes the call itself.
  const rawData = signature ? undefined : (data.raw ?? args.data)
  const staged = stagedRecordSchema.safeParse({ ...args, data: rawData, ...fieldsOf(record) }).data
  if (!staged) return []
  const value = amountSchema.safeParse(staged.value ?? 0).data
  const isExact = staged.to !== undefined && staged.data !== undefined && value !== undefined
  const [id = ''] = stageIdsOf([staged.pending_tx_id], staged.chain_kind === 'svm' ? 'svm_' : name)
  return [
    {
      id,
      label: staged.label ?? staged.description,
      tag: staged.kind,
      chainId: staged.chain_id,
      from: staged.from,
      call: isExact ? { to: staged.to, value, data: staged.data } : undefined,
      signature: typeof signature === 'string' ? signature : undefined,
    } as Staged,
  ]
}

/** No route lists staged transactions, so they are read from the results of the calls that stage. */
export function readStaging(
  name: string | undefined,
  args: unknown,
  result: Record<string, unknown>,
): ThreadEvent[] {
  const role = hostToolRole(name)
  if (role === 'discard') {
    return [{ type: 'unstaged', stageIds: stageIdsOf(result.discarded, name), reason: 'discarded' }]
  }
  if (role === 'commit') {
    const stageIds = stageIdsOf(result.tx_ids ?? fieldsOf(args).tx_ids, name)
    return [{ type: 'unstaged', stageIds, reason: 'requested' }]
  }
  const records = Array.isArray(result.staged)
    ? result.staged.flatMap((record) => readStaged(record, {}, name))
    : role === 'stage'
      ? readStaged(result, fieldsOf(args), name)
      : []
  return records.map((staged) => ({ type: 'staged', staged }))
}
