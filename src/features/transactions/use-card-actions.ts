import { useMutation } from '@tanstack/react-query'
import { useSyncExternalStore } from 'react'
import { PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import { hashSchema } from '#core/base/schemas.ts'
import { recordKey } from '#core/commit/commit-record.ts'
import type { Way } from '#core/commit/way.ts'
import { type CardFailure, standingError } from '#core/review/card-failure.ts'
import { type Card, cardsOf, commitPrompt } from '#core/thread/cards.ts'
import { emptyThread } from '#core/thread/thread.ts'
import type { Playground } from '#state/create-playground.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace, type Workspace } from '#state/workspace.ts'
import { checkerFor } from './use-review.ts'

type Action =
  | { name: 'simulate' | 'reject' | 'ask' | 'check' | 'dismiss' | 'disown' }
  | { name: 'commit'; acknowledged: ReadonlySet<string>; way?: Way | undefined }
  | { name: 'enter-hash'; text: string }

/** `card` is the one that was on screen at the click, which is what the user reviewed. */
async function perform(action: Action, card: Card, workspace: Workspace, playground: Playground) {
  const { threads, commits } = playground
  const { committer } = commits
  const { info, conversation } = workspace
  if (!info || !conversation) return
  const origin = threads.of(info).origin()
  const key = recordKey(origin, card.request[0]?.requestId ?? '')
  const checker = checkerFor(playground, origin, conversation, card)
  switch (action.name) {
    case 'simulate':
      return void (await checker.simulate(card))
    case 'commit':
      return commits.commit(
        origin,
        card.request.length > 0 ? card.request : conversation.requestStaged(card),
        (index, notBefore) => checker.recheck(card, index, action.acknowledged, notBefore),
        action.way,
      )
    case 'reject':
      return committer.reject(origin, card.request)
    case 'ask':
      return workspace.thread.send(commitPrompt, 'picked')
    case 'check':
      return committer.resume(key)
    case 'dismiss':
      return committer.dismiss(key)
    case 'disown':
      return committer.disown(key)
    case 'enter-hash': {
      const hash = hashSchema.safeParse(action.text.trim()).data
      if (hash) return committer.enterHash(key, hash)
      throw new PlaygroundError('bad-input', 'That is not a transaction hash.', {
        hint: 'A hash is 0x and 64 hex digits.',
      })
    }
  }
}

/** One mutation for the card, so that it shows what is under way, and a failure while it holds. */
export function useCardActions(card: Card) {
  const workspace = useWorkspace()
  const playground = usePlayground()
  const { config } = playground.wallet
  const walletNow = () => config.state.connections
  const wallet = useSyncExternalStore((notify) => config.subscribe(walletNow, notify), walletNow)
  const mutation = useMutation({
    mutationFn: (run: { action: Action; card: Card }) =>
      perform(run.action, run.card, workspace, playground).then(
        () => undefined,
        (error): CardFailure => {
          // The click may have moved the card before it failed, as by sending its first step.
          const thread = workspace.conversation?.state.thread ?? emptyThread
          const cards = cardsOf(thread, run.card.from).flatMap((one) => [one, one.fee])
          const left = cards.find((one) => one?.key === run.card.key) ?? run.card
          return { error: toPlaygroundError(error), card: left, wallet: walletNow() }
        },
      ),
  })
  return {
    error: mutation.data && standingError(mutation.data, card, wallet),
    run: (action: Action) => mutation.mutate({ action, card }),
    pending: mutation.isPending ? mutation.variables.action.name : undefined,
  }
}

export type CardActionRunner = ReturnType<typeof useCardActions>
