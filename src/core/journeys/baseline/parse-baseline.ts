import * as z from 'zod/mini'
import { PlaygroundError } from '../../base/errors.ts'
import { runSchema } from '../run.ts'

const comparedSchema = z.pick(runSchema, {
  story: true,
  app: true,
  release: true,
  model: true,
  startedAt: true,
  verdict: true,
  turns: true,
  checks: true,
})

const reportSchema = z.object({
  journeys: z.array(z.object({ file: z.string(), runs: z.array(comparedSchema) })),
})

/** The part of a run that a comparison needs, which every version's `--json` has. */
export type ComparedRun = z.infer<typeof comparedSchema>
export type ComparedJourney = z.infer<typeof reportSchema>['journeys'][number]

export const tookPlace = ({ verdict }: ComparedRun) => verdict !== 'error' && verdict !== 'running'

/** Reads what `test --json` printed. */
export function parseBaseline(text: string, name: string): ComparedJourney[] {
  const refusal = (fault: string, hint: string, detail?: string) =>
    new PlaygroundError('bad-input', `The baseline "${name}" ${fault}.`, { hint, detail })
  const howToSave = 'Give --baseline a file that holds the stdout of test --json, and nothing else.'
  if (!text.trim()) {
    throw refusal('is empty', 'A shell empties the file after ">", so save --json to another one.')
  }
  let data: unknown
  try {
    data = JSON.parse(text)
  } catch {
    throw refusal('is not JSON', `${howToSave} npm run adds lines of its own without -s.`)
  }
  const { data: report, error } = reportSchema.safeParse(data)
  if (!report) {
    const path = error.issues[0]?.path.join('.')
    throw refusal('is not a report of runs', howToSave, path && `${path} is missing or wrong.`)
  }
  if (report.journeys.some(({ runs }) => runs.some(tookPlace))) return report.journeys
  throw refusal('holds no finished run', 'Save one from a command whose journeys could run.')
}
