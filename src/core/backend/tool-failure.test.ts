import { expect, test } from 'vitest'
import { parseIfText } from '../base/json.ts'
import { omittedText } from '../base/limits.ts'
import { readToolResult } from './host-tools.ts'
import { troubleWith } from './tool-failure.ts'

/** Also holds the call's status, as it is read on arrival, to the same answer. */
function certaintyOf(result, rest = {}) {
  const call = { type: 'tool', key: 'k', name: 'get_price', status: 'done', result, ...rest }
  const isCertain = troubleWith(call)?.isCertain
  expect(readToolResult(call.name, parseIfText(result) ?? result).status).toBe(
    isCertain ? 'failed' : 'done',
  )
  return isCertain
}

test.each([
  'Error: the price service answered 500',
  '"error: no route"',
  '[ERROR] no route',
  'TypeError: x is undefined',
  'Failed to fetch the price',
  'Tool execution failed: timeout',
  'HTTP 503',
  'Forbidden',
  '403 Forbidden for this key',
  'Error: 0 routes were found',
  'Validation error: 0.5 is below the minimum',
  '500 Internal Server Error',
  'Traceback (most recent call last):',
  "thread 'main' panicked at src/lib.rs",
  '{"success":false}',
  '{"ok":false,"reason":"down"}',
  '{"status":"error"}',
  '{"errors":[{"message":"down"}]}',
  '{"isError":true}',
  '{"Err":"down"}',
  '{"__aomi_tool_value":"Error: down","__aomi_tool_routes":[]}',
])('%s is a failure', (result) => expect(certaintyOf(result)).toBe(true))

test.each([
  ['The request timed out', {}],
  ['Could not reach the service', {}],
  ['{"status":"failed"}', {}],
  ['{"status_code":502}', {}],
  ['{"message":"Error: down"}', {}],
  ['{"data":{"error":"down"}}', {}],
  ['{"result":{"quote":{"success":false}}}', {}],
  ['{"content":[{"type":"text","text":"Error: down"}]}', {}],
  ['[{"error":{"code":-32000}}]', {}],
  ['{"error_code":42}', {}],
  ['Forbidden tokens are listed below', {}],
  [omittedText, {}],
  ['{}', { status: 'running' }],
  ['{"rows":[1,', { parent: 'task' }],
  ['Fine', { name: undefined }],
])('%s is in doubt (%o)', (result, rest) => expect(certaintyOf(result, rest)).toBe(false))

test.each([
  ['ETH is at 2500', {}],
  ['500', {}],
  ['Tracking error: 0.4%', {}],
  ['Failed: 0, passed: 12', {}],
  ['{"error":"none","errors":"0"}', {}],
  ['{"data":{"error":null,"title":"Error: a memoir"}}', {}],
  ['{"orders":[{"id":1},{"id":2,"error":"expired"}]}', {}],
  ['Checked 3 files with no errors', {}],
  ['{"error":null,"errors":[],"success":true,"status":200}', {}],
  ['[{"status":"failed"}]', {}],
  ['{"success":false,"revert_reason":"Paused"}', { revert: 'Paused' }],
])('%s is no failure', (result, rest) => expect(certaintyOf(result, rest)).toBeUndefined())
