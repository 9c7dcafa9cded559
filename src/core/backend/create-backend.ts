import type { Protocol } from '../thread/protocols.ts'
import { createAgentApi } from './agent-api/agent-api.ts'
import type { Backend, BackendOptions } from './backend.ts'
import { createSessionApi } from './session-api/session-api.ts'

export function createBackend(protocol: Protocol, options: BackendOptions): Backend {
  return protocol === 'g3' || protocol === 'g2' || protocol === 'actions'
    ? createAgentApi(options, protocol)
    : createSessionApi(options, protocol)
}
