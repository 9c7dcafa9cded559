import type { Callback, JourneyTurn } from './journey-schema.ts'

/** The wallet's answers after a turn, in order, each with the ending of its check's id. */
export function callbacksOf({
  callback_after,
  x_callbacks = [],
}: JourneyTurn): (Callback & { id: string })[] {
  return [callback_after ?? [], x_callbacks]
    .flat()
    .map((callback, index) => ({ ...callback, id: `callback${index || ''}` }))
}
