/** The protocols that deployed backends speak, newest first. */
export const protocolNames = {
  g3: 'Agent API G3',
  g2: 'Agent API G2',
  actions: 'Agent API, early G2 or Actions',
  thread: 'Session API, Thread',
  'early-thread': 'Session API, early Thread',
  'late-june': 'Session API, late June',
  june: 'Session API, June',
  april: 'Session API, April',
} as const

export type Protocol = keyof typeof protocolNames
export type AgentProtocol = 'g3' | 'g2' | 'actions'
export type SessionProtocol = Exclude<Protocol, AgentProtocol>

export const protocols = Object.keys(protocolNames) as [Protocol, ...Protocol[]]
