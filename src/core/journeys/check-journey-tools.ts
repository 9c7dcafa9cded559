import { bareToolName } from '../backend/host-tools.ts'
import {
  explainLack,
  isKnownNamespace,
  type KnownTools,
  lackOf,
  maxNames,
} from '../manifests/check-tool-names.ts'
import { type Level, type Path, type Remark, remark } from '../manifests/findings.ts'
import type { Journey } from './journey-schema.ts'

/** A lacking tool is an error where the journey cannot pass without it. */
export function checkJourneyTools(
  { turns, x_checks = [] }: Journey,
  toolbox: KnownTools,
): Remark[] {
  const lacks = (name: string) => lackOf(bareToolName(name), toolbox) !== undefined
  // A namespace that we do not know may bring any tool.
  const needed = toolbox.namespaces.every(isKnownNamespace) ? 'error' : 'warning'
  const check = (level: Level, path: Path, names: string[] = []) =>
    names
      .filter(lacks)
      .slice(0, maxNames)
      .map((name) =>
        remark(level, path, `The journey names ${explainLack(bareToolName(name), toolbox)}`),
      )
  return [
    ...turns.flatMap(({ expected_tools: { must_call, any_of, must_not_call } = {} }, index) => {
      const at = (key: string) => ['turns', index, 'expected_tools', key]
      return [
        ...check(needed, at('must_call'), must_call),
        ...check(any_of?.every(lacks) ? needed : 'warning', at('any_of'), any_of),
        ...check('warning', at('must_not_call'), must_not_call),
      ]
    }),
    ...x_checks.flatMap((entry, index) => {
      const canPass = entry.severity === 'warning' || ('calls' in entry && entry.calls === 'none')
      const level = canPass ? 'warning' : needed
      if ('tools' in entry) return check(level, ['x_checks', index, 'tools'], entry.tools)
      return 'tool' in entry ? check(level, ['x_checks', index, 'tool'], [entry.tool]) : []
    }),
  ]
}
