import { asText, stringifyJson } from '#core/base/json.ts'
import { modelFailure } from '#core/thread/model-failure.ts'
import { commitTool, simulateTool, stageTool } from '../../host-tools/transaction-tools.ts'
import type { Deck } from '../deck.ts'
import { Copies, SourceGone } from './copies.ts'
import { isScalar, type Pair, pairUp, sortKeys, spelling } from './pair-up.ts'
import { settingSides } from './setting-sides.ts'
import {
  type Answer,
  type Asked,
  type News,
  newsOf,
  type Setting,
  settingOf,
  type TapedStep,
  textOf,
} from './taped-step.ts'
import { whatVaries } from './what-varies.ts'

/** One result, or one message of the host's, with those of its places that have really changed. */
type Changed = { subject: string; changes: Pair[]; isAfterChangedCall: boolean }

const echoing = [stageTool, simulateTool, commitTool].flatMap(({ names }) => names)
const decisiveField = /status|success|error|reason/

/** The host's account of a changed transaction changes with it. Whether it went through must not. */
function followsFromCall({ path }: Pair): boolean {
  const [teller = '', ...fields] = path
  const tool = /^The host then called (\w+)/.exec(teller)?.[1] ?? teller
  return echoing.includes(tool) && fields.length > 0 && !decisiveField.test(fields.join())
}

/** The changes, each on a line. */
function sidesOf(changes: Pair[]) {
  const side = (name: 'taped' | 'live') =>
    changes
      .filter((pair) => pair[name] !== undefined)
      .map((pair) => {
        const place = pair.path.slice(1).join('.')
        const value = pair[name]
        const lines = Array.isArray(value) && !place ? value.map(asText).join('\n') : asText(value)
        return place ? `${place}: ${stringifyJson(sortKeys(value))}` : lines
      })
      .join('\n')
  return { taped: side('taped'), live: side('live') }
}

/** Answers for the model from the tape, for as long as the questions are the tape's. */
export function replayModel(deck: Deck) {
  const { recordedAt, model } = deck.tape
  const { name = 'no model', seconds = 0, steps = [] } = model ?? {}
  const varies = whatVaries({ startedAt: Date.parse(recordedAt), durationMs: seconds * 1000 })
  const copies = new Copies()
  const changed: Changed[] = []
  let setting: Setting = { preamble: '', context: '', tools: [], hostTools: [] }
  let place = 0
  let hasChangedCall = false

  function stop(): never {
    throw new Error(`${modelFailure} The tape no longer fits. Record it again.`)
  }

  function hear(subject: string, pairs: Pair[]) {
    copies.learn(pairs)
    const changes: Pair[] = []
    for (const pair of pairs.filter(({ isChanged }) => isChanged)) {
      const [before, after] = [pair.taped, pair.live].map((side) =>
        isScalar(side) ? `${side}` : '',
      )
      if (!varies.isChance(pair)) changes.push(pair)
      else if (
        /^\d{10} \d{10}$/.test(`${before} ${after}`) &&
        /time|now/i.test(`${pair.path.at(-1)}`)
      ) {
        copies.learnClock(Number(before), Number(after))
      }
    }
    if (changes.length > 0) changed.push({ subject, changes, isAfterChangedCall: hasChangedCall })
  }

  function compare(step: TapedStep, asked: Asked, news: News) {
    const { preamble = setting.preamble, context = setting.context } = step
    const { tools = setting.tools, hostTools = setting.hostTools } = step
    setting = { preamble, context, tools, hostTools }
    const prompts = { taped: textOf(step.prompt), live: textOf(news.prompt) }
    const misfits = [
      ...settingSides(setting, settingOf(asked)).filter(
        ({ taped, live }) => varies.rewind(taped, live) !== taped,
      ),
      ...(prompts.taped === prompts.live ? [] : [{ what: 'A prompt has changed.', ...prompts }]),
    ]
    for (const { what, ...sides } of misfits) deck.misfit(what, sides)
    if (misfits.length > 0) stop()

    const [taped = [], live = []] = [step.results, news.results]
    for (let at = 0; at < Math.max(taped.length, live.length); at++) {
      const tool = live[at]?.tool ?? taped[at]?.tool ?? ''
      hear(`The result of ${tool}`, pairUp(taped[at]?.result, live[at]?.result, [tool]))
    }
    hear("The host's message", pairUp(step.host ?? [], news.host ?? []))
    copies.learn(pairUp(prompts.taped, prompts.live), { isPrompt: true })
  }

  function reply({ reply: { text, calls = [] } }: TapedStep): Answer {
    try {
      return {
        text: copies.intoText(textOf(text)),
        calls: calls.map(({ tool, args }) => {
          const live = copies.intoArguments(args)
          hasChangedCall ||= spelling(live) !== spelling(args)
          return { name: tool, args: asText(live) }
        }),
      }
    } catch (error) {
      if (!(error instanceof SourceGone)) throw error
      deck.doubt(
        `The model's call of ${calls.map(({ tool }) => tool).join(' and ')} took a value that is no longer there.`,
      )
      return stop()
    }
  }

  return {
    name: `${name}, taped`,

    answer(asked: Asked): Answer {
      if (deck.misfits.length > 0) stop()
      const news = newsOf(asked)
      const step = steps[place++]
      if (!step) {
        const live = news.prompt ? textOf(news.prompt) : stringifyJson(news)
        deck.doubt('The model is asked more than the tape holds.', { taped: '', live })
        return stop()
      }
      compare(step, asked, news)
      return reply(step)
    },

    /** Only now is it known which changes a later call took up. */
    close() {
      for (const { subject, changes, isAfterChangedCall } of changed) {
        const own = changes.filter((pair) => !(isAfterChangedCall && followsFromCall(pair)))
        const left = own.filter((pair) => !copies.wasCarried(pair))
        if (own.length === 0) continue
        if (left.length === 0) {
          deck.carry(`${subject} has changed, in values that went into a call.`, sidesOf(own))
          continue
        }
        deck.doubt(
          `${subject} has changed, and the model's answer may have rested on it.`,
          sidesOf(left),
        )
      }
      // A step with a prompt starts a turn that the journey has dropped, or never reached.
      const next = steps[place]
      if (next && !next.prompt && deck.misfits.length + deck.doubts.length === 0) {
        const { results, host } = next
        const taped = stringifyJson({ results, host })
        deck.doubt('The model is asked less than the tape holds.', { taped, live: '' })
      }
    },
  }
}
