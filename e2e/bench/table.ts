import { availableParallelism, cpus, loadavg } from 'node:os'

const rows: string[] = []

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)]

export const median = (values: number[]) => quantile(values, 0.5)

export const figure = (value: number) =>
  value.toFixed(value < 10 && !Number.isInteger(value) ? 1 : 0)

export function report(measure: string, { value, atMost = undefined, unit, detail = '' }) {
  const shown = unit === 'times' ? value.toFixed(2) : figure(value)
  const target = atMost === undefined ? 'none' : `at most ${atMost} ${unit}`
  const verdict = atMost === undefined ? '' : value <= atMost ? 'yes' : '**no**'
  rows.push(`| ${measure} | ${target} | ${shown} ${unit}${detail && ` (${detail})`} | ${verdict} |`)
}

/** What ten times the size costs, as a multiple. */
export function reportGrowth(measure: string, [small, large]: number[], unit: string) {
  const detail = `${figure(large)} against ${figure(small)} ${unit}`
  report(measure, { value: large / small, atMost: 12, unit: 'times', detail })
}

export function printTable(browserVersion?: string) {
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, load ${figure(loadavg()[0])}`
  const head = ['| Measure | Target | Result | Holds |', '| --- | --- | --- | --- |']
  const foot = `${browserVersion ? `Chromium ${browserVersion}, ` : ''}Node ${process.versions.node}, ${machine}`
  console.log(['', ...head, ...rows.splice(0), '', foot].join('\n'))
}
