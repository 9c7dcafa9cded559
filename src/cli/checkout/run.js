import { spawnSync } from 'node:child_process'

/**
 * Runs a fixed command line and says whether it succeeded. The shell finds `npm.cmd` on Windows.
 * Output goes to stderr, because scripts read stdout.
 */
export function run(command, options) {
  return spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], ...options }).status === 0
}

export function cannotRun(advice) {
  console.error(advice)
  process.exit(2)
}
