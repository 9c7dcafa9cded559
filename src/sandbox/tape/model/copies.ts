import type { Fields } from '#core/base/fields-of.ts'
import { asText, tryParseJson } from '#core/base/json.ts'
import { isRecord, isScalar, type Pair, pairUp, spelling } from './pair-up.ts'
import { foldHex, isFigure, isHex, mapWords, pairWords, wordsIn } from './words.ts'

/** `order` grows with each thing that the model is told. */
type Source = Pair & {
  order: number
  spelt: string
  /** The fields of its object, itself among them. */
  siblings: Map<string | undefined, Source> | undefined
}

/** A field of a call's arguments, with every place that held its value. */
type Neighbour = { name: string; spelt: string; sources: Source[] }

/** A call needs a value that this run's results no longer hold. */
export class SourceGone extends Error {}

const addressLength = 42
const monthSeconds = 30 * 86_400

const keyOf = (value: unknown) =>
  value !== undefined && isScalar(value) ? foldHex(asText(value)) : spelling(value)
const changeOf = (taped: unknown, live: unknown) => `${keyOf(taped)}\n${keyOf(live)}`
const hasChanged = ({ taped, live }: Pair) => live !== undefined && keyOf(taped) !== keyOf(live)

/** A model may write a number as text, or text as a number. */
function inFormOf(written: unknown, live: unknown): unknown {
  if (!isScalar(live) || live === null) return live
  if (typeof written === 'string') return asText(live)
  return typeof live === 'string' && /^-?[\d.]+$/.test(live) ? (tryParseJson(live) ?? live) : live
}

/** Finds where the taped model took a value from, and takes it from the same place in this run. */
export class Copies {
  /** By the taped value, oldest first. */
  readonly #values = new Map<string, Source[]>()
  /** The last place in which each word stood. */
  readonly #words = new Map<
    string,
    { live: string | undefined; order: number; isPrompt: boolean }
  >()
  /** Those of the words that are addresses or longer, and have changed. */
  readonly #changedHex = new Map<string, string>()
  /** Taped and live values that went into a call, each pair as one text. */
  readonly #carried = new Set<string>()
  #clock: { taped: number; live: number } | undefined
  #order = 0

  learn(pairs: Pair[], { isPrompt = false } = {}): void {
    const order = ++this.#order
    const objects = new Map<Fields, Source['siblings']>()
    for (const pair of pairs) {
      const { taped, live } = pair
      // In a whole result, a new field is news for the model, and no part of what it copied.
      const isWholeResult = pair.path.length === 1 && !pair.parent && !isScalar(taped)
      if (taped === undefined || isWholeResult) continue
      const spelt = keyOf(taped)
      const siblings = pair.parent && (objects.get(pair.parent) ?? new Map())
      if (pair.parent) objects.set(pair.parent, siblings)
      const source = { ...pair, order, spelt, siblings }
      siblings?.set(pair.path.at(-1), source)
      if (!this.#values.has(spelt)) this.#values.set(spelt, [])
      this.#values.get(spelt)?.push(source)
      if (!isScalar(taped)) continue
      for (const [word, now] of pairWords(asText(taped), live === undefined ? '' : asText(live))) {
        const before = foldHex(word)
        this.#words.set(before, { live: now, order, isPrompt })
        if (before.length < addressLength || !isHex(before)) continue
        if (now?.length === before.length && foldHex(now) !== before)
          this.#changedHex.set(before, now)
        else this.#changedHex.delete(before)
      }
    }
  }

  /** A deadline that the model worked out from this reading moves with it. */
  learnClock(taped: number, live: number): void {
    this.#clock = { taped, live }
  }

  /** Whether all that changed in this value went into a call, where the checks can judge it. */
  wasCarried({ taped, live }: Pair): boolean {
    const has = (before: unknown, after: unknown) => this.#carried.has(changeOf(before, after))
    if (has(taped, live)) return true
    if (typeof taped !== 'string' || typeof live !== 'string') return false
    const words = pairWords(taped, live).values()
    const rewritten = mapWords(taped, (word) => {
      const [before, after] = words.next().value ?? []
      return before === word && after !== undefined && has(before, after) ? after : word
    })
    return rewritten === live
  }

  intoText(text: string): string {
    return mapWords(text, (word) => this.#word(word) ?? word)
  }

  intoArguments(value: unknown, key?: string, neighbours: Neighbour[] = []): unknown {
    const source = this.#sourceOf(value, key, neighbours)
    if (source?.live !== undefined) {
      const isSame = keyOf(source.taped) === keyOf(source.live)
      return isSame ? value : this.#carry(value, inFormOf(value, source.live))
    }
    if (Array.isArray(value)) return value.map((item) => this.intoArguments(item, key))
    if (isRecord(value)) {
      const fields = Object.entries(value)
      const known = this.#neighboursIn(value)
      return Object.fromEntries(
        fields.map(([name, each]) => [name, this.intoArguments(each, name, known)]),
      )
    }
    const text = asText(value)
    if (source && isFigure(text)) throw new SourceGone()
    const rewritten = mapWords(text, (word) => {
      const now =
        this.#word(word, (...whole) => this.#carry(...whole)) ?? this.#deadline(word, key) ?? word
      return now === word ? word : this.#carry(word, now)
    })
    return rewritten === text ? value : inFormOf(value, rewritten)
  }

  /** An object that is copied whole takes with it whatever was added to it, or taken from it. */
  #carry<Live>(taped: unknown, live: Live): Live {
    for (const part of pairUp(taped, live)) {
      this.#carried.add(changeOf(part.taped, part.live))
      if (typeof part.taped !== 'string' || typeof part.live !== 'string') continue
      for (const words of pairWords(part.taped, part.live)) this.#carried.add(changeOf(...words))
    }
    return live
  }

  /** The fields whose values the model was told, the rarest first. */
  #neighboursIn(fields: Fields): Neighbour[] {
    return Object.entries(fields)
      .flatMap(([name, value]) => {
        const spelt = keyOf(value)
        const sources = this.#values.get(spelt)
        return sources ? { name, spelt, sources } : []
      })
      .sort((a, b) => a.sources.length - b.sources.length)
  }

  /**
   * The likeliest has the same name and the same neighbours. Of equals, it is the latest. Where one
   * result held it twice and one of the two has changed, it is that one, so that the checks see it.
   */
  #sourceOf(value: unknown, key: string | undefined, neighbours: Neighbour[]): Source | undefined {
    const spelt = keyOf(value)
    if (spelt === '{}' || spelt === '[]') return undefined
    const isTelling = isScalar(value) ? isFigure(spelt) || spelt.length > 5 : isRecord(value)
    // What the user has named since, the model took from the user.
    const since = (isScalar(value) ? [spelt] : wordsIn(spelt).filter(isFigure))
      .map((word) => this.#words.get(foldHex(word)))
      .reduce((latest, said) => (said?.isPrompt ? Math.max(latest, said.order) : latest), 0)
    const scoreOf = ({ path, siblings }: Source) =>
      Number(path.at(-1) === key) +
      neighbours.filter((one) => siblings?.get(one.name)?.spelt === one.spelt).length
    // Every row of a list may hold this value. One that shares all neighbours shares the rarest too.
    const perfect = (neighbours[0]?.sources ?? [])
      .flatMap(({ siblings }) => siblings?.get(key) ?? [])
      .filter(
        (one) => one.spelt === spelt && one.order >= since && scoreOf(one) > neighbours.length,
      )
    let best: { source: Source; score: number } | undefined
    for (const source of perfect.length > 0 ? perfect : (this.#values.get(spelt) ?? [])) {
      const isNamesake = source.path.at(-1) === key
      if (source.order < since || !(isNamesake || isTelling)) continue
      const score = scoreOf(source)
      const isTwin = best?.score === score && best.source.order === source.order
      if (isTwin && best && hasChanged(best.source) && !hasChanged(source)) continue
      if (!best || score >= best.score) best = { source, score }
    }
    return best?.source
  }

  /** `onPacked` hears of a changed value that the word holds inside it. */
  #word(word: string, onPacked?: (taped: string, live: string) => void): string | undefined {
    if (!isFigure(word)) return undefined
    const known = this.#words.get(foldHex(word))
    if (known) return foldHex(known.live ?? word) === foldHex(word) ? word : known.live
    if (!word.startsWith('0x')) return undefined
    const lower = word.toLowerCase()
    const [start = '', mark, end] = lower.split(/(…|\.{3})/)
    for (const [taped, live] of [...this.#changedHex].reverse()) {
      if (end && taped.startsWith(start) && taped.endsWith(end)) {
        return `${live.slice(0, start.length)}${mark}${live.slice(-end.length)}`
      }
      if (word.length < addressLength || !isHex(word)) continue
      // An address that the model packed into calldata, or one that it read out of some.
      if (lower.includes(taped.slice(2))) {
        onPacked?.(taped, live)
        return lower.replaceAll(taped.slice(2), live.slice(2).toLowerCase())
      }
      const at = taped.indexOf(lower.slice(2))
      if (at >= 0) return `0x${live.slice(at, at + word.length - 2).toLowerCase()}`
    }
    return undefined
  }

  #deadline(word: string, key = ''): string | undefined {
    if (!this.#clock || !/^\d{10}$/.test(word) || /amount|value|price/i.test(key)) return undefined
    const ahead = Number(word) - this.#clock.taped
    return Math.abs(ahead) <= monthSeconds ? `${this.#clock.live + ahead}` : undefined
  }
}
