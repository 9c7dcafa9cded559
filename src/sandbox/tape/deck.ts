import type { Misfit } from '#core/base/tapes.ts'
import { difference } from './difference.ts'
import { blankTape, type Tape, writeTape } from './tape.ts'

/** What serves one section of the tape. */
type Part = object & {
  /** Stops what it started. In a recording, its section is whole on the tape once this resolves. */
  close?(): void | Promise<void>
  /** Takes the secrets that it knows out of the whole tape's JSON. */
  conceal?(json: string): string
}

type Sides = { taped: string; live: string }

const mostMisfits = 10

function note(list: Misfit[], what: string, sides: Sides | undefined) {
  if (list.length >= mostMisfits || list.some((each) => each.what === what)) return
  list.push({ what, ...(sides && { difference: difference(sides.taped, sides.live) }) })
}

/** One run's recording, or its replay. */
export class Deck {
  readonly mode: 'record' | 'replay'
  /** The journey's `x_endpoints`: each variable, with its vendor's URL. */
  readonly endpoints: Record<string, string>
  /** A replay reads it. A recording starts with a blank one, and each part fills its section. */
  readonly tape: Tape
  readonly misfits: Misfit[] = []
  /** What a replayed fork read that the tape lacks. The run can still fail, but cannot pass. */
  readonly gaps = new Set<string>()
  readonly doubts: Misfit[] = []
  readonly carried: Misfit[] = []
  readonly #parts = new Map<unknown, Part>()

  constructor(endpoints: Record<string, string>, replayed?: Tape) {
    this.mode = replayed ? 'replay' : 'record'
    this.endpoints = endpoints
    this.tape = replayed ?? blankTape()
  }

  /** This deck's own instance of a part, which is opened when it is first needed. */
  part<Own extends Part>(open: (deck: Deck) => Own): Own {
    if (!this.#parts.has(open)) this.#parts.set(open, open(this))
    return this.#parts.get(open) as Own
  }

  /**
   * Says, in a sentence, that the tape no longer fits. The run is then Not judged, whatever else
   * happens in it, and a recording gives no tape.
   */
  misfit(what: string, sides?: Sides): void {
    note(this.misfits, what, sides)
  }

  /**
   * Says that the model might have gone on otherwise. The run can then no longer pass, but what the
   * App's code is seen to do wrong still fails it.
   */
  doubt(what: string, sides?: Sides): void {
    note(this.doubts, what, sides)
  }

  /** Says that a changed value went into a call. It is for the checks to judge, and the report shows it. */
  carry(what: string, sides: Sides): void {
    note(this.carried, what, sides)
  }

  /** The tape, as a file holds it. */
  write(): string {
    const parts = [...this.#parts.values()]
    return parts.reduce((json, part) => part.conceal?.(json) ?? json, writeTape(this.tape))
  }

  async close(): Promise<void> {
    await Promise.all([...this.#parts.values()].map((part) => part.close?.()))
  }
}
