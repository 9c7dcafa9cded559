type Panic = { place: string; message: string; at: number; suspects: Set<object> }

const heading = /thread '.*' (?:\(\d+\) )?panicked at (.+:\d+:\d+):$/
const longestMessage = 2000
const mostKept = 100

const describe = ({ place, message }: Panic) => `panicked at ${place}: ${message}`

export type PanicWatch = ReturnType<Panics['watch']>

/**
 * Reads panics from a plugin's stderr, the only place that has their message and line. Rust does not
 * say which call a panic belongs to, so each is suspected of all that were under way.
 */
export class Panics {
  #calls = new Set<object>()
  #unclaimed: Panic[] = []
  #place: string | undefined
  #reading: Panic | undefined

  read(line: string): void {
    const place = this.#place
    this.#place = heading.exec(line)?.[1]
    if (place) {
      const message = line.slice(0, longestMessage)
      this.#reading = { place, message, at: performance.now(), suspects: new Set(this.#calls) }
      this.#unclaimed = [...this.#unclaimed.slice(-mostKept), this.#reading]
    } else if (this.#reading && /^\s+\S/.test(line)) {
      // A failed assertion has its two sides on indented lines.
      this.#reading.message = `${this.#reading.message}\n${line}`.slice(0, longestMessage)
    } else this.#reading = undefined
  }

  get first(): string | undefined {
    return this.#unclaimed[0] && describe(this.#unclaimed[0])
  }

  /** Follows one call, until `end`. */
  watch() {
    const call = {}
    this.#calls.add(call)
    const during = () => this.#unclaimed.filter(({ suspects }) => suspects.has(call))
    const claim = (panic: Panic | undefined) => {
      this.#unclaimed = this.#unclaimed.filter((other) => other !== panic)
      return panic && describe(panic)
    }
    return {
      /** The first panic since the call began, for a call that has failed anyway. */
      claim: () => claim(during()[0]),
      /** A panic of at least this age that no other call under way can account for. */
      claimIfOwn(ageMs: number) {
        const panics = during().filter(({ at }) => performance.now() - at >= ageMs)
        return claim(panics.find(({ suspects }) => suspects.size <= panics.length))
      },
      end: () => {
        this.#calls.delete(call)
        for (const { suspects } of this.#unclaimed) suspects.delete(call)
      },
    }
  }
}
