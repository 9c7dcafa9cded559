const g2 = {
  /** What a turn is aimed at. It names the key header, the error codes and the catalogs. */
  target: 'app' as 'app' | 'agent',
  /** Whether a turn may say `mode`. */
  mode: true,
  stream: true,
  publicCatalog: true,
  commits: true,
  /** An Action is the wallet's request itself, or only points to the Commits that are. */
  actions: 'none' as 'none' | 'direct' | 'pointing',
}

export type Generation = typeof g2

/** How the generations of the Agent API differ. */
export const generations = {
  g2,
  g3: { ...g2, target: 'agent', mode: false },
  actions: {
    ...g2,
    mode: false,
    stream: false,
    publicCatalog: false,
    commits: false,
    actions: 'direct',
  },
  'actions-to-commits': { ...g2, actions: 'pointing' },
} satisfies Record<string, Generation>

export const isGeneration = (name: string): name is keyof typeof generations => name in generations

export const keyHeader = ({ target }: Generation) =>
  target === 'agent' ? 'Aomi-Agent-Key' : 'Aomi-App-Key'

/** The name by which a turn asks for an App. */
export function targetName({ target }: Generation, appName: string) {
  if (target === 'app') return appName
  return appName === 'default' ? 'aomi/main' : `sandbox/${appName}`
}
