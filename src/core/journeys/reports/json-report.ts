import { summariseRuns } from '../summarise-runs.ts'
import {
  countResults,
  type JourneyResult,
  overallVerdict,
  usageOfResults,
} from './journey-result.ts'

/** Plain data for scripts, with one summary for each journey, model and release. */
export function jsonReport(results: readonly JourneyResult[]) {
  return {
    verdict: overallVerdict(results),
    totals: countResults(results),
    usage: usageOfResults(results),
    journeys: results.map(({ file, notRun, runs }) => ({
      file,
      notRun,
      summaries: summariseRuns(runs),
      runs: runs.map(({ log: _log, ...run }) => run),
    })),
  }
}
