/** Runs `work` once no other tab is running any under this name. Committing has a stricter lock. */
export async function takeTurns<Result>(
  name: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  // A browser that blocks site data denies locks too. Its tabs then share no thread to take turns on.
  const hasLocks = await navigator.locks.query().then(
    () => true,
    () => false,
  )
  return hasLocks
    ? navigator.locks.request(`aomi-playground:${name}`, signal ? { signal } : {}, work)
    : work()
}
