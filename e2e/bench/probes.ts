/** Runs in the page before its own scripts. Times are milliseconds since the epoch. */
export function installProbes() {
  const now = () => performance.timeOrigin + performance.now()
  const nextFrame = () => new Promise(requestAnimationFrame)
  /** A message posted while a frame is made arrives once the main thread has painted it. */
  const afterThisFrame = () =>
    new Promise<number>((resolve) => {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => resolve(now())
      port2.postMessage(null)
    })

  window.probes = {
    keyDelays: [],
    /** When text that is not hidden was first painted under `selector`. */
    async painted(selector: string, text: string) {
      const isThere = () =>
        [...document.querySelectorAll(selector)].some(
          (element) =>
            element.textContent.includes(text) &&
            element.checkVisibility({ visibilityProperty: true }),
        )
      do await nextFrame()
      while (!isThere())
      return afterThisFrame()
    },
  }
  addEventListener('keydown', async ({ timeStamp }) => {
    await nextFrame()
    window.probes.keyDelays.push((await afterThisFrame()) - performance.timeOrigin - timeStamp)
  })
  addEventListener(
    'click',
    ({ timeStamp }) => {
      window.probes.clickedAt = performance.timeOrigin + timeStamp
    },
    true,
  )
}

/** Starts to watch for text. The function that it returns says when that was painted. */
export async function watchPaint(page, selector: string, text: string) {
  const watch = await page.evaluateHandle(
    ([selector, text]) => ({ at: window.probes.painted(selector, text) }),
    [selector, text],
  )
  return (): Promise<number> => watch.evaluate(({ at }) => at)
}

/** From a click on `target` until the text is painted. */
export async function timeClick(page, target, selector: string, text: string) {
  const paintedAt = await watchPaint(page, selector, text)
  await target.click()
  return (await paintedAt()) - (await page.evaluate(() => window.probes.clickedAt))
}

/** The main thread's tasks while `work` runs: their processor time, and the longest by the clock. */
export async function traceTasks(page, work: () => Promise<void>) {
  const browser = page.context().browser()
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] })
  await work()
  const { traceEvents } = JSON.parse(await browser.stopTracing())
  const { frames } = traceEvents.find(({ name }) => name === 'TracingStartedInBrowser').args.data
  const main = traceEvents.find(
    ({ pid, args }) => pid === frames[0].processId && args?.name === 'CrRendererMain',
  )
  const tasks = traceEvents.filter(
    ({ name, pid, tid, dur }) => name === 'RunTask' && pid === main.pid && tid === main.tid && dur,
  )
  if (tasks.length === 0) throw new Error('The trace holds no task of the page.')
  return {
    busyMs: tasks.reduce((sum, { tdur = 0 }) => sum + tdur, 0) / 1000,
    longestMs: Math.max(...tasks.map(({ dur }) => dur)) / 1000,
  }
}

export async function heapMegabytes(page) {
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('HeapProfiler.collectGarbage')
  return (await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6
}
