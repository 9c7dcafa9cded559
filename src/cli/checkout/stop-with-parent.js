import { readFileSync } from 'node:fs'

/**
 * Stops this process when the one that started it is gone: npm does not pass on SIGHUP, and cannot
 * pass on SIGKILL.
 */
export function stopWithParent() {
  const starter = findStarter()
  const timer = setInterval(() => {
    if (findStarter() === starter) return
    clearInterval(timer)
    process.kill(process.pid, 'SIGTERM')
  }, 100).unref()
}

/** Most shells make way for a script's command. Debian's stays in between, and outlives npm. */
function findStarter() {
  const { ppid } = process
  const [, flag, script] = readProc(ppid, 'cmdline').split('\0')
  const isNpmShell = flag === '-c' && script.startsWith(process.env.npm_lifecycle_script)
  return isNpmShell ? Number(/^PPid:\s*(\d+)/m.exec(readProc(ppid, 'status'))?.[1]) : ppid
}

/** Empty off Linux, and once that process has ended. */
function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}
