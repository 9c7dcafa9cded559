import type { Host } from '../../engine/host.ts'
import type { Happening } from '../../engine/thread.ts'
import type { Fault } from './fault.ts'

function midTurn(happening: Happening, what: string) {
  return async (host: Host) => {
    await host.say('This note comes before the fault.')
    host.turn.record(happening)
    await host.say('This note comes after the fault.')
    return `${what} You should see each note exactly once.`
  }
}

export const deliveryFaults: Fault[] = [
  {
    starter: 'Take a slow turn',
    words: /\bslow/i,
    async act(host, prompt) {
      const seconds = Number(/\b(\d{1,3}) ?s(ec|\b)/i.exec(prompt)?.[1] ?? 30)
      await host.say(`I'll be silent for ${seconds} s, as a real model often is.`)
      await host.turn.pause(seconds * 1000)
      return `That took ${seconds} s.`
    },
  },
  {
    starter: 'Drop the stream',
    words: /\bdrop/i,
    act: midTurn({ kind: 'disruption', disruption: 'drop' }, 'I cut the stream in mid-turn.'),
  },
  {
    starter: 'Force a resync',
    words: /\bresync/i,
    act: midTurn({ kind: 'disruption', disruption: 'resync' }, 'I asked for a fresh read.'),
  },
  {
    starter: 'Expire the cursor',
    words: /\bcursor|\b410\b/i,
    act: midTurn({ kind: 'disruption', disruption: 'expire-cursors' }, 'I expired the cursor.'),
  },
  {
    starter: 'Garble a stream frame',
    words: /\bgarble/i,
    act: midTurn({ kind: 'disruption', disruption: 'garble' }, 'One frame was not JSON.'),
  },
  {
    starter: 'Emit an unknown event',
    words: /\bunknown/i,
    act: midTurn({ kind: 'bad-event', flaw: 'unknown' }, 'One event was of an unknown type.'),
  },
  {
    starter: 'Emit a malformed event',
    words: /\bmalformed/i,
    act: midTurn({ kind: 'bad-event', flaw: 'malformed' }, 'One event had the wrong shape.'),
  },
  {
    starter: 'Crash the turn',
    words: /\bcrash/i,
    act: () => Promise.reject(new Error('The App crashed, as you asked it to.')),
  },
  { starter: 'Run out of credit (402)', words: /\b(402|credit)\b/i, refusal: 'out-of-credit' },
  { starter: "Run up the builder's debt", words: /\bdebt\b/i, refusal: 'builder-debt' },
  { starter: 'Hit the rate limit (429)', words: /\b(429|rate.limit)/i, refusal: 'rate-limited' },
]
