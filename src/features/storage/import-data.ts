import { hasCode, messageOf, PlaygroundError } from '#core/base/errors.ts'
import type { Playground } from '#state/create-playground.ts'
import type { SavedConnection } from '#state/storage/settings.ts'
import type { DataJobs, ReadFile } from './data-jobs.ts'

/** The file's backends that this browser has not chosen. */
export function newConnections({ settings }: Playground, data: ReadFile): SavedConnection[] {
  const held = new Set(settings.getState().connections.map(({ url }) => url))
  const byUrl = new Map(data.settings.connections.map((saved) => [saved.url, saved]))
  return [...byUrl.values()].filter(({ url }) => !held.has(url))
}

type ByContract<Value> = Record<string, Record<string, Value>>

function mergeByContract<Value>(held: ByContract<Value> = {}, given: ByContract<Value> = {}) {
  const added = Object.entries(given).map(
    ([chainId, contracts]) => [chainId, { ...contracts, ...held[chainId] }] as const,
  )
  return { ...held, ...Object.fromEntries(added) }
}

/** What this browser holds wins. Returns the way back. */
function mergeWebStorage(
  playground: Playground,
  data: ReadFile,
  trusted: SavedConnection[],
): () => void {
  const { settings } = playground
  const { watched } = playground.wallet
  const drafts = playground.threads.drafts.latest
  const before = {
    settings: settings.getState(),
    drafts: drafts.getState(),
    watched: watched.getState(),
  }
  const { theme, abis, descriptors, descriptorRegistry, connections } = before.settings
  settings.setState({
    theme: theme === 'system' ? data.settings.theme : theme,
    abis: mergeByContract(abis, data.settings.abis),
    descriptors: data.settings.descriptors
      ? mergeByContract(descriptors, data.settings.descriptors)
      : descriptors,
    descriptorRegistry: descriptorRegistry ?? data.settings.descriptorRegistry,
    connections: [...connections, ...trusted],
  })
  // A thread that is already here has its own draft, even if that is empty or has since been sent.
  const threads = playground.storage.threads.getState()
  const added = Object.entries(data.drafts).filter(([key]) => !threads.has(key))
  drafts.setState({ ...Object.fromEntries(added), ...before.drafts })
  if (!before.watched.address) watched.setState(data.settings.watched)
  return () => {
    settings.setState(before.settings, true)
    drafts.setState(before.drafts, true)
    watched.setState(before.watched, true)
  }
}

/** `trusted` are the backends that the user ticked. */
export async function importData(
  playground: Playground,
  data: ReadFile,
  trusted: SavedConnection[],
  jobs: DataJobs,
): Promise<void> {
  const { storage } = playground
  storage.problem.setState(undefined, true)
  // Web Storage goes first, because only it can be put back after the other has failed.
  const undo = mergeWebStorage(playground, data, trusted)
  try {
    const problem = storage.problem.getState()
    if (problem) throw problem
    await jobs.merge(storage.databaseName, data.copy)
  } catch (cause) {
    undo()
    if (hasCode(cause, 'conflict')) throw cause
    throw new PlaygroundError('storage', 'Nothing was imported.', {
      hint:
        cause instanceof PlaygroundError
          ? cause.message
          : "This browser's storage is full or blocked. Delete some threads or allow site data.",
      detail: messageOf(cause),
      cause,
    })
  }
  storage.reloadTabs()
}
