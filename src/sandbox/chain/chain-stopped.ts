import { PlaygroundError } from '#core/base/errors.ts'

export const chainStoppedError = () =>
  new PlaygroundError('chain', "The sandbox's chain has stopped.", {
    hint: 'Stop the playground in its terminal and start it again, which makes a fresh chain.',
  })
