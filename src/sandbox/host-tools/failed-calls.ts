import { isSameCall } from '#core/thread/request.ts'
import type { StagedCall } from '../engine/batch-request.ts'
import type { Host } from '../engine/host.ts'

/** The calls whose last simulation failed, with the last id that had been staged by then. */
const failures = new WeakMap<StagedCall, { lastId: number; isAtFault: boolean }>()

/** Notes how a simulation went. A guard names no call, so its refusal is held against them all. */
export function noteSimulation(host: Host, calls: StagedCall[], atFault: StagedCall[]): void {
  const lastId = host.turn.thread.stagedCount
  for (const call of calls) {
    if (atFault.length === 0) failures.delete(call)
    else failures.set(call, { lastId, isAtFault: atFault.includes(call) })
  }
}

/**
 * The staged calls that a correction has taken the place of: one that failed, once anything newer
 * is staged, and one that ran beside it, once it has been staged again.
 */
export function supersededCalls(host: Host): StagedCall[] {
  const staged = host.staged()
  return staged.filter((call) => {
    const failure = failures.get(call)
    if (!failure) return false
    const newer = staged.filter(({ id }) => id > failure.lastId)
    return newer.some((other) => failure.isAtFault || isSameCall(call, other))
  })
}
