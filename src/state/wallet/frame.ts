import { PlaygroundError } from '#core/errors.ts'

/**
 * The page around a frame can cover the review and steer a click onto Commit. A static host may
 * not send `frame-ancestors`, so the page looks for itself.
 */
export const isFramed = () => window.top !== window.self

export const framedReason = 'The playground does not sign inside a frame.'
export const framedAdvice = 'Open it in a tab of its own.'

export function refuseInFrame(): void {
  if (isFramed())
    throw new PlaygroundError('wallet-not-ready', framedReason, { hint: framedAdvice })
}
