import { shorten } from '../base/format.ts'
import type { Evidence } from './checks/check.ts'
import type { CallRecord } from './run.ts'

const mostCalls = 100
const longestText = 2000

/** A run's first calls, for its reports. A text is cut only once `redact` has seen all of it. */
export function callRecords(
  { tools, titleOf }: Pick<Evidence, 'tools' | 'titleOf'>,
  redact: (text: string) => string,
): CallRecord[] {
  const kept = (text: string | undefined) => text && shorten(redact(text), longestText)
  return tools.slice(0, mostCalls).map((call) => ({
    name: redact(titleOf(call)),
    status: call.status,
    args: kept(call.args),
    result: kept(call.result ?? call.error),
  }))
}
