import { type Evidence, type Judgement, judge } from './checks/check.ts'
import { type PlannedCheck, planChecks } from './checks/plan-checks.ts'
import type { Journey } from './journey-schema.ts'
import type { CheckResult } from './run.ts'

/** A journey's checks, and what has been found of each so far. */
export class Scorecard {
  #plan: PlannedCheck[]
  #judged = new Map<string, Judgement>()
  #onChange: () => void

  constructor(journey: Journey, onChange: () => void) {
    this.#plan = planChecks(journey)
    this.#onChange = onChange
  }

  get hasFailed(): boolean {
    return this.results(false).some(({ status }) => status === 'failed')
  }

  settle(id: string, judgement: Judgement): void {
    this.#judged.set(id, judgement)
    this.#onChange()
  }

  /** Judges the checks of one turn, or with no turn those of the end. */
  async judge(turn: number | undefined, evidence: Evidence): Promise<void> {
    for (const { id, turn: own, check } of this.#plan)
      if (own === turn && check) this.settle(id, await judge(check, evidence))
  }

  results(isOver: boolean): CheckResult[] {
    return this.#plan.map(({ check: _, ...check }): CheckResult => {
      const judgement = this.#judged.get(check.id)
      if (!judgement) {
        return isOver
          ? { ...check, status: 'not-evaluated', observed: 'The run ended before it' }
          : { ...check, status: 'pending', observed: '' }
      }
      const { holds, ...found } = judgement
      if (holds === undefined) return { ...check, ...found, status: 'not-evaluated' }
      const broken = check.severity === 'required' ? 'failed' : 'warning'
      return { ...check, ...found, status: holds ? 'passed' : broken }
    })
  }
}
