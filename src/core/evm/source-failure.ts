import { PlaygroundError } from '../base/errors.ts'

/** A fork had to go without a read, so nothing that ran on it says anything of the App. */
export const sourceFailure = (message: string) =>
  new PlaygroundError('chain', message, { hint: 'Try again, or give --fork-url another RPC.' })
