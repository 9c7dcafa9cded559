import { Terminal } from '../terminal.ts'

export function capturedTerminal() {
  const output = { stdout: '', stderr: '' }
  const into = (name) => ({ write: (text) => (output[name] += text) })
  return { output, terminal: new Terminal({ stdout: into('stdout'), stderr: into('stderr') }) }
}
