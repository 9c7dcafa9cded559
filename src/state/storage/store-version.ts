import { PlaygroundError } from '#core/base/errors.ts'

/** The format of everything that the page stores. Raising it needs a tested migration. */
export const storeVersion = 3

export function newerDataError(): PlaygroundError {
  return new PlaygroundError('storage', 'This data was saved by a newer playground.', {
    hint: 'It has been left as it is. Update the playground to use it.',
  })
}
