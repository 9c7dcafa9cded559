import { useMutation } from '@tanstack/react-query'
import { PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import { hashSchema } from '#core/schemas.ts'
import type { Card } from '#core/transactions/cards.ts'
import { recordKey } from '#core/transactions/commit-record.ts'
import { type BackendSimulation, batchFingerprint } from '#core/transactions/simulation.ts'
import { committer } from '#state/commits.ts'
import { originOf } from '#state/conversations.ts'
import { sendMessage } from '#state/send-message.ts'
import { browserWallet } from '#state/wallet/browser-wallet.ts'
import { useWorkspace } from '#state/workspace.ts'

type Action = 'simulate' | 'commit' | 'reject' | 'ask' | 'check' | 'dismiss' | 'enter-hash'

/** One mutation for the card, so that it does one thing at a time and shows the last failure. */
export function useCardActions(card: Card) {
  const workspace = useWorkspace()
  const { info, conversation } = workspace

  async function perform({ action, text = '' }: { action: Action; text?: string }) {
    if (!info || !conversation) return
    const origin = originOf(info)
    const key = recordKey(origin, card.request[0]?.requestId ?? '')
    switch (action) {
      case 'simulate': {
        if (!card.batch) return
        const backend = await conversation.session.simulate(card.batch).catch(
          (error): BackendSimulation => ({
            verdict: 'unavailable',
            steps: [],
            note: toPlaygroundError(error).message,
          }),
        )
        const simulation = { fingerprint: batchFingerprint(card.batch), at: Date.now(), backend }
        return conversation.append({
          events: [{ type: 'simulation', cardKey: card.key, simulation }],
        })
      }
      case 'commit':
        return committer.commit(origin, card.request, {
          wallet: browserWallet,
          recheck: async () => {},
        })
      case 'reject':
        return committer.reject(origin, card.request)
      case 'ask':
        return sendMessage(workspace, 'Commit the staged transactions.')
      case 'check':
        return committer.resume(key)
      case 'dismiss':
        return committer.dismiss(key)
      case 'enter-hash': {
        const hash = hashSchema.safeParse(text.trim()).data
        if (hash) return committer.enterHash(key, hash)
        throw new PlaygroundError('bad-input', 'That is not a transaction hash.', {
          hint: 'A hash is 0x and 64 hex digits.',
        })
      }
    }
  }

  const mutation = useMutation({ mutationFn: perform })
  return {
    error: mutation.error,
    run: (action: Action, text = '') => mutation.mutate({ action, text }),
    pending: mutation.isPending ? mutation.variables.action : undefined,
  }
}

export type CardActionRunner = ReturnType<typeof useCardActions>
