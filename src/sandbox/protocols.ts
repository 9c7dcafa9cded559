/** The generations of the Agent API, then the dialects of the session API that came before it. */
export const sandboxProtocols = [
  'g2',
  'g3',
  'actions',
  'actions-to-commits',
  'april',
  'june',
  'late-june',
  'early-thread',
  'thread',
] as const

export type SandboxProtocol = (typeof sandboxProtocols)[number]
