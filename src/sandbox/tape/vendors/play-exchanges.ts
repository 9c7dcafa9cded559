import { plural, shorten } from '#core/base/format.ts'
import type { Deck } from '../deck.ts'
import { fitRequest, type Origins, outlineOf } from './fit-request.ts'
import { mapLeaves } from './map-leaves.ts'
import { type Exchange, noAnswer, type TapedRequest } from './section.ts'
import { freshen } from './times.ts'

/** A shorter value, such as a counter, may stand in an answer by chance. */
const shortestId = 8

/** A read may be polled, and a failure tried again. A second order is not the first. */
const mayRepeat = ({ request, response }: Exchange) =>
  ['GET', 'HEAD'].includes(request.method) || response === noAnswer || response.status >= 400

/** Answers requests from a tape, each with the first exchange that fits and has not been played. */
export function playExchanges(deck: Deck, origins: Origins) {
  const exchanges = deck.tape.vendors?.exchanges ?? []
  /** A request is held only against those with its outline, since a tape can have thousands. */
  const byOutline = new Map<string, { waiting: Set<Exchange>; all: Exchange[] }>()
  function like(endpoint: string, request: TapedRequest) {
    const outline = `${endpoint} ${outlineOf(request)}`
    const group = byOutline.get(outline) ?? { waiting: new Set(), all: [] }
    byOutline.set(outline, group)
    return group
  }
  for (const exchange of exchanges) {
    const { waiting, all } = like(exchange.endpoint, exchange.request)
    waiting.add(exchange)
    all.push(exchange)
  }
  const swapped = new Map<string, string>()

  function answer(exchange: Exchange, swaps: [string, string][]): Exchange['response'] {
    for (const [taped, live] of swaps) if (taped.length >= shortestId) swapped.set(taped, live)
    const { response, askedAt } = exchange
    if (response === noAnswer || response.json === undefined) return response
    const fresh = freshen(response.json, { askedAt: Date.parse(askedAt), now: Date.now() }, swapped)
    // A vendor repeats the ids that it is sent.
    const ownIds = new Map(swaps)
    const json = mapLeaves(
      fresh,
      (value, name) => (name === 'id' && ownIds.get(value)) || (swapped.get(value) ?? value),
    )
    return { ...response, json }
  }

  function play(endpoint: string, live: TapedRequest): Exchange['response'] | undefined {
    const now = Date.now()
    const hold = (exchange: Exchange) => {
      const clocks = { askedAt: Date.parse(exchange.askedAt), now }
      return { exchange, ...fitRequest({ taped: exchange.request, live }, clocks, origins) }
    }
    const { waiting, all } = like(endpoint, live)
    for (const exchange of waiting) {
      const { distance, swaps } = hold(exchange)
      if (distance > 0) continue
      waiting.delete(exchange)
      return answer(exchange, swaps)
    }
    const isAlike = (exchange: Exchange) => hold(exchange).distance === 0
    const last = all.findLast(isAlike)
    if (last && mayRepeat(last)) return answer(last, hold(last).swaps)

    const asked = `The App asked ${endpoint} for ${live.method} ${shorten(live.path || '/', 200)}`
    if (last) {
      deck.misfit(
        `${asked} again. The tape has that only ${plural(all.filter(isAlike).length, 'time')}.`,
      )
      return undefined
    }
    const fits = exchanges.filter((exchange) => exchange.endpoint === endpoint).map(hold)
    const isElsewhere = ({ exchange }: (typeof fits)[number]) =>
      +(exchange.request.path !== live.path)
    const [nearest] = fits.sort(
      (a, b) => isElsewhere(a) - isElsewhere(b) || a.distance - b.distance,
    )
    deck.misfit(
      `${asked}, with a request that the vendor was never asked.`,
      nearest && { taped: nearest.taped.join('\n'), live: nearest.live.join('\n') },
    )
    return undefined
  }

  /** A check or an order that the App has dropped may leave all its results as they were. */
  function close() {
    if (deck.misfits.length > 0) return
    for (const { waiting, all } of byOutline.values()) {
      const wasAsked = waiting.size < all.length
      for (const exchange of waiting) {
        if (wasAsked && mayRepeat(exchange)) continue
        const { method, path } = exchange.request
        deck.doubt(
          `The App did not ask ${exchange.endpoint} for ${method} ${shorten(path || '/', 200)}, as it does on the tape.`,
        )
      }
    }
  }

  return { play, close }
}
