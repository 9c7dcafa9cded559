import { isImported } from '#state/threads/imported-session.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'

/** Whether the thread on screen can take no more messages. */
export function useIsReadOnly(): boolean {
  const { info } = useWorkspace()
  return useConversation(({ link }) => link.state === 'ended') || isImported(info)
}
