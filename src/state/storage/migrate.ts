import type { Connections } from '../connections/connections.ts'
import type { OpenThread } from '../threads/composer.ts'
import type { Threads } from '../threads/threads.ts'

/**
 * Moves what an earlier version kept elsewhere to where it is kept now. It runs as the page opens,
 * and an import reopens the page, so nothing else has to know an old shape.
 */
export function migrate(
  { credentials }: Connections,
  threads: Threads,
  shown: { thread?: OpenThread | undefined; app?: string | undefined },
): void {
  // Version 1 kept guests among the wallets.
  for (const [url, { identities }] of Object.entries(credentials.vault.getState())) {
    if (identities.some(({ address }) => !address))
      credentials.changeIdentities(url, (held) => held)
  }

  // It had one draft for all new threads, which goes to the App that the page opens on.
  const { new: draft, ...others } = threads.drafts.latest.getState()
  const connection = shown.thread?.connection
  if (!draft || !connection) return
  threads.drafts.latest.setState(others, true)
  threads.newAt(connection, shown.app).restore(draft)
}
