import type { AppDescriptor } from '#core/backend/apps.ts'

interface Setting {
  /** The whole list, since a fact that every App shares tells none apart. */
  apps: readonly AppDescriptor[]
  /** What the sandbox says of an App that it hosts. */
  summary: string | undefined
  chainName(id: number): string
}

const chainsOf = ({ chainIds }: AppDescriptor) => chainIds.toSorted((a, b) => a - b).join()

/** The line under an App's name. It is empty when nothing is known. */
export function aboutApp(app: AppDescriptor, { apps, summary, chainName }: Setting): string {
  const hasNamesake = apps.some((other) => other !== app && other.name === app.name)
  const label = app.label?.toLowerCase() !== app.name.toLowerCase() && app.label
  const purpose = summary || app.description
  const chainsDiffer = apps.some((other) => chainsOf(other) && chainsOf(other) !== chainsOf(app))
  return [
    hasNamesake && (app.platform ?? (app.id && `id ${app.id}`)),
    ...(purpose
      ? [purpose]
      : [label, app.categories.join(', ').replace(/^./, (first) => first.toUpperCase())]),
    chainsDiffer && app.chainIds.length > 0 && `on ${app.chainIds.map(chainName).join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ')
}
