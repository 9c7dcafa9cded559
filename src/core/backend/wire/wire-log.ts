interface Row {
  id: number
  at: number
  origin: string
  /** With the query string. */
  path: string
  requestId?: string | undefined
  /** How often the very same thing came. */
  count: number
}

export interface Exchange extends Row {
  type: 'exchange'
  method: string
  requestHeaders: string
  requestBody: string | undefined
  /** Absent for a request too large to keep whole. */
  curl: string | undefined
  state: 'waiting' | 'streaming' | 'done' | 'closed' | 'redirected' | 'failed'
  status?: number
  answerHeaders?: string
  answerBody?: string | undefined
  failure?: string | undefined
  durationMs?: number
}

export interface Frame extends Row {
  type: 'frame'
  exchangeId: number
  text: string
}

export type WireEntry = Exchange | Frame

/** Requests and frames each have this much room, so that a busy stream pushes out no request. */
export const wireLimits = { entries: 500, characters: 2_000_000, textCharacters: 64_000 }

/** Listeners hear of changes no more often than this. */
const notifyMs = 150

function sizeOf(entry: WireEntry): number {
  return Object.values(entry).reduce<number>(
    (size, value) => size + (typeof value === 'string' ? value.length : 0),
    0,
  )
}

/** Drops what changed longest ago once it is full. */
function createShelf<Entry extends WireEntry>() {
  const entries = new Map<number, Entry>()
  let size = 0
  function remove(id: number) {
    const entry = entries.get(id)
    if (entry) size -= sizeOf(entry)
    entries.delete(id)
  }
  function put(entry: Entry) {
    remove(entry.id)
    entries.set(entry.id, entry)
    size += sizeOf(entry)
    for (const id of entries.keys()) {
      if (entries.size <= wireLimits.entries && size <= wireLimits.characters) break
      remove(id)
    }
  }
  return { entries, put, remove }
}

function isRepeat(earlier: Exchange, later: Exchange): boolean {
  const fields = ['origin', 'path', 'method', 'state', 'status', 'answerBody', 'failure'] as const
  return later.method === 'GET' && fields.every((field) => earlier[field] === later[field])
}

export type WireLog = ReturnType<typeof createWireLog>

/** A bounded record of traffic. It keeps what it is given, so text must come redacted. */
export function createWireLog() {
  const exchanges = createShelf<Exchange>()
  const frames = createShelf<Frame>()
  const listeners = new Set<() => void>()
  let lastId = 0
  let lastFrameId = 0
  let snapshot: WireEntry[] | undefined
  let timer: ReturnType<typeof setTimeout> | undefined

  function changed() {
    if (listeners.size === 0) snapshot = undefined
    else if (!timer) timer = setTimeout(notify, notifyMs)
  }

  function notify() {
    timer = undefined
    snapshot = undefined
    for (const listener of listeners) listener()
  }

  return {
    begin(request: Omit<Exchange, 'type' | 'id' | 'at' | 'count' | 'state'>): number {
      const id = ++lastId
      exchanges.put({
        ...request,
        type: 'exchange',
        id,
        at: Date.now(),
        count: 1,
        state: 'waiting',
      })
      changed()
      return id
    },

    update(id: number, change: Partial<Exchange>) {
      const before = exchanges.entries.get(id)
      if (!before) return
      const entry = { ...before, ...change }
      const earlier =
        entry.durationMs === undefined
          ? undefined
          : [...exchanges.entries.values()].findLast(
              (other) => other.id !== id && other.path === entry.path,
            )
      if (earlier && isRepeat(earlier, entry)) {
        exchanges.remove(id)
        exchanges.put({ ...entry, id: earlier.id, at: earlier.at, count: earlier.count + 1 })
      } else exchanges.put(entry)
      changed()
    },

    addFrame(frame: Omit<Frame, 'type' | 'id' | 'at' | 'count'>) {
      const last = frames.entries.get(lastFrameId)
      if (last?.exchangeId === frame.exchangeId && last.text === frame.text) {
        frames.put({ ...last, count: last.count + 1 })
      } else {
        lastFrameId = ++lastId
        frames.put({ ...frame, type: 'frame', id: lastFrameId, at: Date.now(), count: 1 })
      }
      changed()
    },

    clear() {
      for (const shelf of [exchanges, frames])
        for (const id of shelf.entries.keys()) shelf.remove(id)
      notify()
    },

    /** Oldest first. */
    entries(): WireEntry[] {
      snapshot ??= [...exchanges.entries.values(), ...frames.entries.values()].sort(
        (a, b) => a.id - b.id,
      )
      return snapshot
    },

    subscribe(listener: () => void) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
