import { plural } from '#core/base/format.ts'
import { tapeNameOf } from '#core/base/tapes.ts'
import type { JourneyComparison } from '#core/journeys/baseline/compare-results.ts'
import {
  caveatsOf,
  chanceOf,
  changeWords,
  comparisonTitle,
  comparisonTotals,
  sidesOf,
  tallyText,
} from '#core/journeys/baseline/comparison-wording.ts'
import { describeCalls, describeRun } from '#core/journeys/reports/describe-run.ts'
import { type JourneyResult, usageOfResults } from '#core/journeys/reports/journey-result.ts'
import {
  checkTitle,
  gridOf,
  runFacts,
  totalsText,
  verdictWords,
} from '#core/journeys/reports/wording.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { modelUsageText } from '#core/thread/model/usage.ts'
import type { Terminal } from '../terminal.ts'

/** Prints runs as they go. On a terminal, those under way share one line that is rewritten. */
export class RunPrinter {
  #terminal: Terminal
  #print: (text: string) => void
  #underWay = new Map<string, string>()

  /** With `--json`, stdout is kept for the JSON. */
  constructor(terminal: Terminal, { json }: { json?: boolean }) {
    this.#terminal = terminal
    this.#print = (text) => (json ? terminal.warn(text) : terminal.line(text))
  }

  progress(name: string, turn: number, turns: number): void {
    const line = `${name}: turn ${turn} of ${turns}`
    this.#underWay.set(name, line)
    if (this.#terminal.isInteractive) this.#showUnderWay()
    else this.#entry(verdictWords.running, line, '')
  }

  finished(name: string, run: JourneyRun): void {
    this.#underWay.delete(name)
    const details = [describeRun(run), run.verdict === 'failed' && describeCalls(run)]
      .filter(Boolean)
      .join('\n')
    this.#entry(verdictWords[run.verdict], `${name} [${runFacts(run)}]`, details)
    this.#showUnderWay()
  }

  notRun({ file, notRun }: JourneyResult): void {
    if (notRun) this.#entry(verdictWords[notRun.kind], file, notRun.reason)
  }

  /** `saved` is the tapes that a recording wrote. */
  tapes(results: JourneyResult[], saved: string[] | undefined): void {
    const scripted = results.filter(({ runs }) => runs.some(({ tape, error }) => !tape && !error))
    const unsaved = results.filter(
      (result) => saved && !scripted.includes(result) && !saved.includes(tapeNameOf(result.file)),
    )
    for (const path of saved ?? []) this.#entry('Recorded', path, '')
    for (const { file } of unsaved) {
      this.#entry('No tape', `${file} did not pass, so any earlier tape stays as it was.`, '')
    }
    if (scripted.length === 0) return
    const count = plural(scripted.length, 'journey')
    this.#entry('No tape', `${count} ran on scripted Apps, which need none.`, '')
  }

  comparison(journeys: JourneyComparison[]): void {
    const print = (depth: number, text: string) =>
      this.#print('  '.repeat(depth) + this.#terminal.inline(text, 500))
    this.#print(`\nAgainst the baseline: ${comparisonTotals(journeys)}`)
    for (const journey of journeys) {
      print(0, comparisonTitle(journey))
      for (const [name, text] of sidesOf(journey)) print(1, `${name}: ${text}`)
      for (const caveat of caveatsOf(journey)) print(1, caveat)
      for (const check of journey.checks.filter(({ change }) => change !== 'unchanged')) {
        const before = tallyText(check.before, journey.before)
        const after = tallyText(check.after, journey.after)
        const chance = chanceOf(check)
        print(1, `${changeWords[check.change]}: ${checkTitle(check)} (${check.expected})`)
        print(
          2,
          `Before: ${before}. Now: ${after}.${chance ? ` ${chance.words} (${chance.figure}).` : ''}`,
        )
        if (check.observed) print(2, `Observed: ${check.observed}`)
      }
    }
  }

  summary(results: JourneyResult[], table = gridOf(results)): void {
    const grid = table?.map((row) => row.map((cell) => this.#terminal.inline(cell, 500)))
    if (grid) {
      const width = (column: number) => Math.max(...grid.map((row) => row[column]?.length ?? 0))
      const lines = grid.map((row) => row.map((cell, at) => cell.padEnd(width(at))).join('  '))
      this.#print(`\n${lines.map((line) => line.trimEnd()).join('\n')}`)
    }
    const used = usageOfResults(results).map((usage) =>
      this.#terminal.inline(modelUsageText(usage), 500),
    )
    if (used.length > 0) this.#print(`\n${used.join('\n')}`)
    this.#recallFailures(results)
    this.#print(`\n${totalsText(results)}`)
  }

  /** A failed run's turns and tool calls have pushed its cause off the screen. */
  #recallFailures(results: JourneyResult[]): void {
    const lines = results.flatMap(({ file, runs }) =>
      runs
        .flatMap(({ checks }) => checks.filter(({ status }) => status === 'failed'))
        .map((check) => `  ${this.#terminal.inline(`${file}: ${checkTitle(check)}`, 500)}`),
    )
    if (lines.length > 0) this.#print(['\nChecks that failed', ...new Set(lines)].join('\n'))
  }

  #entry(word: string, title: string, details: string): void {
    this.#print(`${word.padEnd(10)} ${this.#terminal.inline(title, 500)}`)
    if (details) this.#print(`  ${details.replaceAll('\n', '\n  ')}`)
  }

  #showUnderWay(): void {
    this.#terminal.status([...this.#underWay.values()].join(' · '))
  }
}
