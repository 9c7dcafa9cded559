import { type AppDescriptor, resolveApp } from '#core/backend/apps.ts'
import { redact } from '#core/base/redact.ts'
import { commitPrompt } from '#core/thread/cards.ts'
import type { Playground } from '#state/create-playground.ts'
import type { ThreadInfo } from '#state/storage/database.ts'
import { readThread } from '#state/threads/thread-storage.ts'

const mostOfAKind = 4
/** A later prompt that is shorter, such as "Yes, go ahead", means nothing without its thread. */
const shortestFollowUp = 16

interface BlankScreen {
  backendUrl: string
  /** Its name or id, as chosen. */
  app: string
  apps: readonly AppDescriptor[]
  /** The first prompt of a journey that the page does not keep: the one in a plugin's crate. */
  opening?: string | undefined
}

type Sources = Pick<Playground, 'storage' | 'connections'>

function isSameApp(reference: string | undefined, { app, apps }: BlankScreen): boolean {
  if (reference === undefined) return false
  const [one, other] = [reference, app].map((name) => resolveApp(name, apps).target)
  return one?.name === other?.name && one?.id === other?.id
}

async function journeyOpenings({ storage }: Sources, screen: BlankScreen): Promise<string[]> {
  await storage.journeys.load()
  const saved = [...storage.journeys.getState().values()].sort((a, b) => b.createdAt - a.createdAt)
  if (saved.length === 0) return []
  const { parseJourney } = await import('#core/journeys/parse-journey.ts')
  return saved.flatMap(({ text }) => {
    const parsed = parseJourney(text)
    const isOwn = parsed.kind === 'runnable' && isSameApp(parsed.journey.x_app, screen)
    return (isOwn && parsed.journey.turns[0]?.prompt) || []
  })
}

/** Newest first. */
async function promptsIn({ storage }: Sources, { id }: ThreadInfo): Promise<string[]> {
  const { chunks } = await readThread(storage, id)
  return chunks
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === 'message' && event.sender === 'user' ? event.text : []))
    .filter(
      (text, index) => index === 0 || (text.length >= shortestFollowUp && text !== commitPrompt),
    )
    .reverse()
}

/** What to offer on an App's blank screen. No prompt comes twice, and none holds a known secret. */
export async function suggestPrompts(sources: Sources, screen: BlankScreen) {
  const secrets = sources.connections.secrets()
  const offered = new Set<string>()
  function take(prompts: string[]): string[] {
    const fresh = [...new Set(prompts.map((prompt) => prompt.trim()))]
      .filter((prompt) => prompt && !offered.has(prompt) && redact(prompt, secrets) === prompt)
      .slice(0, mostOfAKind)
    for (const prompt of fresh) offered.add(prompt)
    return fresh
  }

  const latest = [...sources.storage.threads.getState().values()]
    .filter(({ backendUrl, app }) => backendUrl === screen.backendUrl && isSameApp(app, screen))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, 2 * mostOfAKind)
  const [openings, ...asked] = await Promise.all([
    journeyOpenings(sources, screen),
    ...latest.map((info) => promptsIn(sources, info)),
  ])
  return {
    fromJourneys: take(openings.concat(screen.opening ?? [])),
    lastAsked: take(asked.flat()),
  }
}
