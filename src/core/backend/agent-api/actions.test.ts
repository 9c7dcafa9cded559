import { expect, test } from 'vitest'
import { createHttp } from '../http.ts'
import { transaction } from '../testing/wire.ts'
import { createActions } from './actions.ts'
import { actionSchema, readAction } from './read-action.ts'

const action = {
  type: 'action',
  id: 'act_1',
  revision: 1,
  state: 'rejected',
  request: { type: 'execute_evm', transactions: [transaction('1')] },
  result: { status: 'rejected', reason: 'Rejected in another browser' },
}

function report(progress) {
  const fetch = async () => Response.json({ cursor: '1', events: [action] })
  const http = createHttp('http://127.0.0.1', fetch, (request, next) => next(request))
  const steps = readAction(actionSchema.parse(action)).map((request) => ({ request, progress }))
  return createActions(http, 'session').report({ requestId: action.id, steps })
}

test('a send does not count as reported when the App was told of a rejection', async () => {
  const sent = { state: 'confirmed', hash: `0x${'a'.repeat(64)}` }
  await expect(report(sent)).rejects.toThrow('The backend holds this request as rejected.')
  await expect(report({ state: 'rejected' })).resolves.toEqual(['rejected'])
})
