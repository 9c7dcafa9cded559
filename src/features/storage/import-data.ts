import { messageOf, PlaygroundError } from '#core/errors.ts'
import { reloadTabs } from '#state/database.ts'
import { drafts } from '#state/drafts.ts'
import { type SavedConnection, settings } from '#state/settings.ts'
import { storageProblem } from '#state/storage-problem.ts'
import { watched } from '#state/wallet/watch-connector.ts'
import type { DataFile } from './data-file.ts'
import { mergeDatabase } from './merge-database.ts'
import { refuseDuringCommit } from './open-sends.ts'

/** The file's backends that this browser has not chosen. */
export function newConnections(data: DataFile): SavedConnection[] {
  const held = new Set(settings.getState().connections.map(({ url }) => url))
  const byUrl = new Map(data.settings.connections.map((saved) => [saved.url, saved]))
  return [...byUrl.values()].filter(({ url }) => !held.has(url))
}

/** What this browser holds wins. Returns the way back. */
function mergeWebStorage(data: DataFile, trusted: SavedConnection[]): () => void {
  const before = {
    settings: settings.getState(),
    drafts: drafts.getState(),
    watched: watched.getState(),
  }
  const { theme, abis, connections } = before.settings
  const added = Object.entries(data.settings.abis).map(([chainId, contracts]) => [
    chainId,
    { ...contracts, ...abis[chainId] },
  ])
  settings.setState({
    theme: theme === 'system' ? data.settings.theme : theme,
    abis: { ...abis, ...Object.fromEntries(added) },
    connections: [...connections, ...trusted],
  })
  drafts.setState({ ...data.drafts, ...before.drafts })
  if (!before.watched.address) watched.setState(data.settings.watched)
  return () => {
    settings.setState(before.settings, true)
    drafts.setState(before.drafts, true)
    watched.setState(before.watched, true)
  }
}

/** `trusted` are the backends that the user ticked. */
export async function importData(data: DataFile, trusted: SavedConnection[]): Promise<void> {
  await refuseDuringCommit()
  storageProblem.setState(undefined, true)
  // Web Storage goes first, because only it can be put back after the other has failed.
  const undo = mergeWebStorage(data, trusted)
  try {
    const problem = storageProblem.getState()
    if (problem) throw problem
    await mergeDatabase(data)
  } catch (cause) {
    undo()
    throw new PlaygroundError('storage', 'Nothing was imported.', {
      hint:
        cause instanceof PlaygroundError
          ? cause.message
          : "This browser's storage is full or blocked. Delete some threads or allow site data.",
      detail: messageOf(cause),
      cause,
    })
  }
  reloadTabs()
}
