import type * as z from 'zod/mini'
import { fieldsOf } from '../base/fields-of.ts'
import { isTapeText } from '../base/tapes.ts'
import { type Finding, isTable, type Path, type Remark, remark } from '../manifests/findings.ts'
import { describePredicate, type Predicate } from './checks/predicate.ts'
import { evidenceCheckSchema, type Journey, journeySchema } from './journey-schema.ts'
import { readJourneyText } from './read-journey-text.ts'
import { foldKey, type StrayKey, tidyKeys } from './tidy-keys.ts'

export type ParsedJourney = { findings: Finding[] } & (
  | { kind: 'runnable'; journey: Journey }
  | { kind: 'draft'; story: string }
  | { kind: 'older-format' | 'invalid' }
)

const maxFindings = 100
const checkTypes = evidenceCheckSchema.def.options.map((option) => option.shape.type.def.values[0])

function pathText(path: Path): string {
  return path
    .map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`))
    .join('')
    .replace(/^\./, '')
}

function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, part) => fieldsOf(value)[part], data)
}

const unworded = 'unworded'

const expectations: Record<string, string> = {
  chain_id: 'Expected a chain id, such as 8453',
  amount: 'Expected a whole number of base units, such as "1500000" for 1.5 USDC',
}

function describe(issue: z.core.$ZodIssue, data: unknown): string {
  const path = issue.path as Path
  if (valueAt(data, path) === undefined) return `${pathText(path)} is missing.`
  let reason = issue.message
  if (issue.code === 'invalid_type')
    reason = `Expected ${issue.expected === 'array' ? 'a list' : `a value of type ${issue.expected}`}`
  if (issue.code === 'invalid_value') reason = `Expected one of ${issue.values.join(', ')}`
  if (path[0] === 'x_checks' && path.at(-1) === 'type')
    reason = `Expected one of ${checkTypes.join(', ')}`
  if (reason === unworded) reason = expectations[`${path.at(-1)}`] ?? 'This value cannot be read'
  return `${pathText(path)}: ${reason}.`
}

const noteKey =
  /^([_#$]|\/\/|x_(?!check|callback|request|wallet|to$|value$)|(.*_)?(comment|description|note|remark)s?($|[\d_ -]))/i

/** A misspelt check must not pass by vanishing. */
function mayBeCheck({ path, likeness }: StrayKey): boolean {
  if (noteKey.test(String(path.at(-1)))) return false
  if (path.length > 1) return path[0] !== 'wallet_seed'
  return (
    likeness === 'slip' || /assert|expect|check|must|callback|tool|error|^max_/i.test(`${path[0]}`)
  )
}

function remarkOn(stray: StrayKey, hasTurns: boolean): Remark {
  const { path, nearest, likeness } = stray
  const key = pathText(path)
  if (likeness === 'twin')
    return remark('error', path, `${key} and ${nearest} are one key. Keep one.`)
  if (!mayBeCheck(stray)) return remark('note', path, `${key} is not a known key, and is ignored.`)
  // As a draft it would be skipped, and the command would succeed.
  if (!hasTurns && nearest === 'turns' && likeness === 'slip')
    return remark('error', path, `${key} is not a known key. The nearest is turns.`)
  return remark(
    'note',
    path,
    `${key} is not a known key, so no run can pass. The nearest is ${nearest}.`,
  )
}

const asksNothing = (predicate: Predicate) => describePredicate(predicate) === ''

function crossCheck({ turns, x_checks = [] }: Journey): Remark[] {
  return x_checks.flatMap((check, index) => {
    const path = ['x_checks', index]
    const fault = (message: string) => remark('error', path, `${pathText(path)}: ${message}`)
    if ('turn' in check && (check.turn ?? 0) > turns.length)
      return fault(`There is no turn ${check.turn}.`)
    if (check.type === 'answer' && !(check.contains ?? check.not_contains ?? check.matches))
      return fault('Give contains, not_contains or matches.')
    const isEmpty =
      check.type === 'wallet_request'
        ? check.all_of?.some(asksNothing)
        : check.type === 'tool_arguments' && asksNothing(check)
    return isEmpty ? fault('Give exists, equals, one_of, contains or numeric_equals.') : []
  })
}

/** Reads a `test.json` as people save it. */
export function parseJourney(text: string): ParsedJourney {
  if (isTapeText(text)) {
    const message = 'This is a tape, and not a journey. A replay finds it beside its journey.'
    return { kind: 'invalid', findings: [{ level: 'error', message }] }
  }
  const read = readJourneyText(text)
  if ('fault' in read) return { kind: 'invalid', findings: [read.fault] }
  const { data, locate } = read
  const place = (remarks: Remark[]) =>
    remarks
      .slice(0, maxFindings)
      .map(({ path, ...rest }): Finding => ({ ...rest, ...locate(path) }))

  if (!isTable(data)) {
    return {
      kind: 'invalid',
      findings: place([remark('error', [], 'A file holds one journey, as one JSON object.')]),
    }
  }
  if (Object.keys(data).some((key) => foldKey(key) === 'promptturns')) {
    const message =
      "This is Aomi's older app_test.json format, which is not a journey. Move its prompt_turns to turns[].prompt, and its required_tools to expected_tools.must_call."
    return { kind: 'older-format', findings: place([remark('error', ['prompt_turns'], message)]) }
  }

  const strays = tidyKeys(data)
  const notes = strays.map((stray) => remarkOn(stray, 'turns' in data))
  const misspelt = notes.filter(({ level }) => level === 'error')
  if (misspelt.length > 0) return { kind: 'invalid', findings: place(misspelt) }
  // zod's own wording is global, and changes once any package has loaded its full build.
  const parsed = journeySchema.safeParse(data, { error: () => unworded })
  if (!parsed.success) {
    const errors = parsed.error.issues.map((issue) =>
      remark('error', issue.path as Path, describe(issue, data)),
    )
    return { kind: 'invalid', findings: place([...errors, ...notes]) }
  }

  const { turns = [], user_story: story } = parsed.data
  if (turns.length === 0) {
    return {
      kind: 'draft',
      story,
      findings: place([remark('note', [], 'This is a draft: it has no turns to run.'), ...notes]),
    }
  }
  const journey = {
    ...parsed.data,
    turns,
    unknownChecks: strays
      .filter(mayBeCheck)
      .slice(0, maxFindings)
      .map(({ path, nearest }) => ({ path: pathText(path), nearest })),
  }
  const errors = crossCheck(journey)
  if (!journey.final_assertion)
    notes.push(remark('note', [], "There is no final_assertion, which Aomi's own runner requires."))
  if (journey.wallet_seed && !journey.wallet_seed.address)
    notes.push(remark('note', ['wallet_seed'], 'There is no address, so the App sees no wallet.'))
  const findings = place([...errors, ...notes])
  return errors.length > 0 ? { kind: 'invalid', findings } : { kind: 'runnable', journey, findings }
}
