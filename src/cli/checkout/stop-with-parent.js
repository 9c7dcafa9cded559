/**
 * Stops this process when the one that started it is gone: npm does not pass on SIGHUP, and cannot
 * pass on SIGKILL.
 *
 * For this, and for the signals that npm does pass on, npm has to be our direct parent. Debian's sh
 * stays in between and swallows SIGINT, so the `start` script wraps `node` in `exec`. Windows has no
 * `exec`, and its cmd skips that wrapper: everything from `||` to `&`.
 */
export function stopWithParent() {
  const parent = process.ppid
  const timer = setInterval(() => {
    if (process.ppid === parent) return
    clearInterval(timer)
    process.kill(process.pid, 'SIGTERM')
  }, 250).unref()
}
