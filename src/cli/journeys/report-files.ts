import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { badInput, messageOf } from '#core/base/errors.ts'
import { htmlReport } from '#core/journeys/reports/html-report.ts'
import type { JourneyResult } from '#core/journeys/reports/journey-result.ts'
import { junitReport } from '#core/journeys/reports/junit-report.ts'

export interface ReportFlags {
  junit?: string
  html?: string
}

const refusal = (path: string, hint: string, detail?: string) =>
  badInput(`A report cannot be written to "${path}".`, hint, detail)

function write(path: string, text: string): Promise<void> {
  return mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, text))
    .catch((cause) => {
      throw refusal(path, 'Choose another path.', messageOf(cause))
    })
}

/** Empties the files now, so that a bad path costs no run and an old report cannot pass for new. */
export async function prepareReports({ junit, html }: ReportFlags, inputs: string[]) {
  const paths = [junit, html].filter((path) => path !== undefined)
  const taken = new Set(inputs.map((input) => resolve(input)))
  for (const path of paths) {
    // `--junit *.test.json` would otherwise write over the first journey.
    if (taken.has(resolve(path)) || /\.(json|toml)$/i.test(path)) {
      throw refusal(path, 'Give each report a file of its own, such as report.xml or report.html.')
    }
    taken.add(resolve(path))
  }
  for (const path of paths) await write(path, '')
}

export async function writeReports(
  { junit, html }: ReportFlags,
  results: JourneyResult[],
  extras?: Parameters<typeof htmlReport>[1],
) {
  if (junit) await write(junit, junitReport(results))
  if (html) await write(html, htmlReport(results, extras))
}
