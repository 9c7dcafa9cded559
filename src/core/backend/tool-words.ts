import type { ToolCall } from '../thread/events.ts'
import { bareToolName } from './host-tools.ts'

const wordsByRole: Record<NonNullable<ToolCall['role']>, string> = {
  stage: 'Prepare a transaction',
  simulate: 'Simulate',
  commit: 'Ask the wallet to sign',
  sign: 'Ask the wallet to sign a message',
  discard: 'Discard a transaction',
  read: 'Read from the chain',
  task: 'Hand over a task',
}

/** What a call did, for someone who does not build Apps. A backend with no label repeats the name. */
export function toolWords({ name, label, role, roleGuessed }: ToolCall): string {
  if (label && label !== name && !/^\S*(_|::)\S*$/.test(label)) return label
  if (role && !roleGuessed) return wordsByRole[role]
  const words = bareToolName(name ?? label ?? '')
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[_-]+/g, ' ')
    .trim()
  return words.charAt(0).toUpperCase() + words.slice(1) || 'Use a tool'
}
