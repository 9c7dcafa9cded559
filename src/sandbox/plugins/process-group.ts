import type { ChildProcess } from 'node:child_process'

const hasGroups = process.platform !== 'win32'

/** Spawn options for a process that leads a group, so that what it starts can end with it. */
export const ownGroup = { detached: hasGroups, windowsHide: true }

export function killGroup(child: ChildProcess): void {
  try {
    if (hasGroups && child.pid) process.kill(-child.pid, 'SIGKILL')
    else child.kill('SIGKILL')
  } catch {
    // The whole group has ended already.
  }
}
