import { expect, test } from 'vitest'
import { omittedText } from '../backend/limits.ts'
import { troubleWith } from './tool-failure.ts'

const certaintyOf = (result, rest = {}) =>
  troubleWith({ type: 'tool', key: 'k', name: 'get_price', status: 'done', result, ...rest })
    ?.isCertain

test.each([
  'Error: the price service answered 500',
  '"error: no route"',
  '[ERROR] no route',
  'TypeError: x is undefined',
  'Failed to fetch the price',
  'Tool execution failed: timeout',
  'HTTP 503',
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
  [omittedText, {}],
  ['{}', { status: 'running' }],
  ['{"rows":[1,', { parent: 'task' }],
  ['Fine', { name: undefined }],
])('%s is in doubt (%o)', (result, rest) => expect(certaintyOf(result, rest)).toBe(false))

test.each([
  ['ETH is at 2500', {}],
  ['500', {}],
  ['Checked 3 files with no errors', {}],
  ['{"error":null,"errors":[],"success":true,"status":200}', {}],
  ['[{"status":"failed"}]', {}],
  ['{"success":false,"revert_reason":"Paused"}', { revert: 'Paused' }],
])('%s is no failure', (result, rest) => expect(certaintyOf(result, rest)).toBeUndefined())
