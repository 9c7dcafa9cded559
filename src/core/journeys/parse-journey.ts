import type * as z from 'zod/mini'
import { fieldsOf } from '../fields-of.ts'
import { type Finding, isTable, type Path, type Remark, remark } from '../manifests/findings.ts'
import { evidenceCheckSchema, type Journey, journeySchema } from './journey-schema.ts'
import { readJourneyText } from './read-journey-text.ts'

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

/** An absent value and `null` mean the same, except where a check compares with `null`. */
function dropNulls(value: unknown): void {
  const fields = fieldsOf(value)
  for (const [key, inner] of Object.entries(fields)) {
    if (key === 'equals') continue
    if (inner === null && !Array.isArray(value)) delete fields[key]
    else dropNulls(inner)
  }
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
  if (reason === 'Invalid input')
    reason =
      path.at(-1) === 'chain_id' ? 'Expected a chain id, such as 8453' : 'This value cannot be read'
  return `${pathText(path)}: ${reason}.`
}

/** Takes unknown keys out, and says which they were. */
function takeUnknownKeys(data: unknown): Path[] {
  return (journeySchema.safeParse(data).error?.issues ?? []).flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return []
    const path = issue.path as Path
    for (const key of issue.keys) delete fieldsOf(valueAt(data, path))[key]
    return issue.keys.map((key) => [...path, key])
  })
}

/** A misspelt `final_assertion` or `expected_tools` is a check too, and must not pass by vanishing. */
function looksLikeCheck(path: Path): boolean {
  const key = String(path.at(-1))
  if (/^(_|\/\/|comment|description|note|remark|x_(?!check))/i.test(key)) return false
  return path.some((part) => /assert|expect|check|must|callback|^max_/i.test(String(part)))
}

function crossCheck({ turns, x_checks = [] }: Journey): Remark[] {
  return x_checks.flatMap((check, index) => {
    const path = ['x_checks', index]
    const fault = (message: string) => remark('error', path, `${pathText(path)}: ${message}`)
    if ('turn' in check && (check.turn ?? 0) > turns.length)
      return fault(`There is no turn ${check.turn}.`)
    if (check.type !== 'tool_arguments') return []
    const tests = [check.exists, check.equals, check.contains, check.numeric_equals]
    return tests.every((test) => test === undefined)
      ? fault('Give exists, equals, contains or numeric_equals.')
      : []
  })
}

/** Reads a `test.json` as people save it. */
export function parseJourney(text: string): ParsedJourney {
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
  if ('prompt_turns' in data) {
    const message =
      "This is Aomi's older app_test.json format, which is not a journey. Move its prompt_turns to turns[].prompt, and its required_tools to expected_tools.must_call."
    return { kind: 'older-format', findings: place([remark('error', ['prompt_turns'], message)]) }
  }

  dropNulls(data)
  const unknown = takeUnknownKeys(data)
  const notes = unknown.map((path) => {
    const effect = looksLikeCheck(path) ? 'so that check is not evaluated' : 'and is ignored'
    return remark('note', path, `${pathText(path)} is not a known key, ${effect}.`)
  })
  const parsed = journeySchema.safeParse(data)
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
    unknownChecks: unknown.filter(looksLikeCheck).map(pathText),
  }
  const errors = crossCheck(journey)
  if (!journey.final_assertion)
    notes.push(remark('note', [], "There is no final_assertion, which Aomi's own runner requires."))
  if (journey.wallet_seed && !journey.wallet_seed.address)
    notes.push(remark('note', ['wallet_seed'], 'There is no address, so the App sees no wallet.'))
  const findings = place([...errors, ...notes])
  return errors.length > 0 ? { kind: 'invalid', findings } : { kind: 'runnable', journey, findings }
}
