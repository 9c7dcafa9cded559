import type { Address } from 'viem'
import type { Intent } from '../../evm/decode/intent.ts'
import type { Wording } from '../../evm/decode/wording.ts'
import type { BackendForecast, CallPayload, Payload } from '../../thread/request.ts'
import type { WalletState } from '../../thread/session.ts'
import type { Simulation } from '../../thread/simulation.ts'

export interface DecodedStep {
  /** Its place in the whole batch. */
  index: number
  label: string | undefined
  payload: Exclude<Payload, { kind: 'unsupported' }>
  intents: Intent[]
}

export interface RiskContext {
  /** The steps that are still to be sent. */
  steps: DecodedStep[]
  from: Address
  chainId: number
  words: Wording
  /** Of exactly these steps. Absent until the user has simulated, and for a message. */
  simulation: Simulation | undefined
  /** Absent when it describes other steps than these. */
  review: BackendForecast | undefined
  wallet: WalletState | undefined
  chainName(id: number): string
  /** Earlier sends whose fate is still unknown. */
  unresolved: CallPayload[]
}

export interface Concern {
  /** `serious` must be acknowledged before Commit. `unchecked` means that the rule could not run. */
  level: 'serious' | 'caution' | 'unchecked'
  text: string
  step?: number
  /** Tells a rule's concerns about one step apart. Unlike the text, it does not drift with prices. */
  subject?: string
}

export type Rule = (context: RiskContext) => Concern[]

type Verdict = Omit<Concern, 'step'> | false | undefined

export const serious = (text: string) => ({ level: 'serious', text }) as const
export const caution = (text: string) => ({ level: 'caution', text }) as const
export const unchecked = (text: string) => ({ level: 'unchecked', text }) as const

/** A rule that looks at one intent at a time. */
export function eachIntent(
  judge: (intent: Intent, context: RiskContext, step: DecodedStep) => Verdict,
): Rule {
  return (context) =>
    context.steps.flatMap((step) =>
      step.intents.flatMap((intent, position) => {
        const verdict = judge(intent, context, step)
        return verdict ? { subject: `${position}`, ...verdict, step: step.index } : []
      }),
    )
}
