import { createStore } from 'zustand/vanilla'
import { messageOf, PlaygroundError } from '#core/errors.ts'

/** The last failure to save, shown across the top of the page until it is dismissed. */
export const storageProblem = createStore<PlaygroundError | undefined>(() => undefined)

export function reportStorageProblem(cause: unknown): void {
  const error =
    cause instanceof PlaygroundError
      ? cause
      : new PlaygroundError(
          'storage',
          'This browser is not saving: its storage is full or blocked.',
          {
            hint: 'What was saved is intact. Delete some threads or allow site data, or new work will be gone after a reload.',
            detail: messageOf(cause),
            cause,
          },
        )
  storageProblem.setState(error, true)
}
