import type { Address } from 'viem'
import type { Intent } from '../../evm/decode/intent.ts'
import type { Wording } from '../../evm/decode/wording.ts'
import type { BackendForecast, CallPayload, Payload } from '../../thread/request.ts'
import type { WalletState } from '../../thread/session.ts'
import type { Simulation } from '../../thread/simulation.ts'
import type { Acquaintance } from '../acquaintances.ts'

export interface DecodedStep {
  /** Its place in the whole batch. */
  index: number
  label: string | undefined
  payload: Exclude<Payload, { kind: 'unsupported' }>
  intents: Intent[]
}

/** A call of another card, which this one may repeat. */
export interface EarlierCall extends CallPayload {
  hasLanded?: boolean
  /** Absent for this thread. One that was deleted has no title. */
  thread?: { title: string | undefined } | undefined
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
  acquaintances?: Acquaintance[] | undefined
  /** Earlier sends whose fate is unknown, or was when this was asked for. */
  unresolved: EarlierCall[]
}

export interface Concern {
  /** `serious` must be acknowledged before Commit. */
  level: 'serious' | 'caution'
  text: string
  step?: number
  /** Tells a rule's concerns about one step apart. Unlike the text, it does not drift with prices. */
  subject?: string
}

/** The question that a rule leaves open for want of evidence. Nothing if it has all that it needs. */
type Question = string | false | undefined
type Place = Pick<Concern, 'step' | 'subject'>

/** Only `findRisks` can say "Could not be checked", and it goes by what the rule says it needs. */
export type Rule = (context: RiskContext) => (Place & { open: Question; concerns: Concern[] })[]

type Verdict = Omit<Concern, 'step'> | false | undefined

export const serious = (text: string) => ({ level: 'serious', text }) as const
export const caution = (text: string) => ({ level: 'caution', text }) as const

/** The need of a rule that reads only the request itself. */
export const bytesAlone = (): Question => undefined

/** The need of a rule that reads a simulation. A card without one says so once, for all such rules. */
export const theSimulation = (): Question => undefined

/** Makes the rules that look at one kind of thing at a time. */
export function ruleOn<Item>(itemsOf: (context: RiskContext) => (Place & { item: Item })[]) {
  return (
    needs: (item: Item, context: RiskContext) => Question,
    judge: (item: Item, context: RiskContext) => Verdict | Concern[],
  ): Rule =>
    (context) =>
      itemsOf(context).map(({ item, ...place }) => ({
        ...place,
        open: needs(item, context),
        concerns: [judge(item, context) || []].flat().map((found) => ({ ...place, ...found })),
      }))
}

export const wholeRequest = ruleOn((context) => [{ item: context }])

export const eachStep = ruleOn(({ steps }) => steps.map((item) => ({ item, step: item.index })))

export const eachIntent = ruleOn(({ steps }) =>
  steps.flatMap(({ intents, payload, index: step }) =>
    intents.map((intent, at) => ({ item: { intent, payload }, step, subject: `${at}` })),
  ),
)
