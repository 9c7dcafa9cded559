// What the player uses and Safari 16.4 lacks.

AbortSignal.any ??= (signals) => {
  const joined = new AbortController()
  for (const signal of signals) {
    const abort = () => joined.abort(signal.reason)
    if (signal.aborted) abort()
    else signal.addEventListener('abort', abort, { signal: joined.signal })
  }
  return joined.signal
}
