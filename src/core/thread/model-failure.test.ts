import { expect, test } from 'vitest'
import { problemsOf } from '../journeys/evidence.ts'
import { journeyFromThread } from '../journeys/journey-from-thread.ts'
import {
  modelFailure,
  resumeNotice,
  resumePrompt,
  textToSendAgain,
  throwIfModelFailed,
} from './model-failure.ts'
import { emptyThread } from './thread.ts'

const said = (sender, text) => ({ type: 'message', sender, text })
const called = (name, role) => ({ type: 'tool', name, role, status: 'done' })
const failure = (advice) => said('error', `${modelFailure} It broke. ${advice}`)
const pay = said('user', 'Pay')
const commit = called('evm_commit_txs', 'commit')
const threadOf = (...turns) => ({
  ...emptyThread,
  turns: new Map(turns.map(([state, ...entries], n) => [`t${n}`, { id: `t${n}`, state, entries }])),
})

test.each([
  ['a passing failure', [pay, failure('Send again.')], 'Pay', 'Pay'],
  ['a failure that would recur', [pay, failure('Check the key.')], undefined, 'Pay'],
  ["a failure that is not the model's", [pay, said('error', 'Too many steps.')], 'Pay', 'Pay'],
  ['a follow-up', [failure('Wait, then send again.')], resumePrompt, undefined],
  ['a turn that asked the wallet', [pay, commit, failure('Send again.')], resumePrompt, undefined],
])('what Send again sends after %s', (_, entries, ownApp, otherApp) => {
  expect(textToSendAgain({ entries }, true)).toBe(ownApp)
  expect(textToSendAgain({ entries }, false)).toBe(otherApp)
})

test.each([
  ['Send again.', 'Run again.'],
  ['Wait, then send again.', 'Wait, then run again.'],
  ['Check the key.', 'Check the key.'],
])('a run gives the advice "%s" as "%s"', (advice, hint) => {
  const thread = threadOf(['failed', pay, failure(advice)])
  expect(problemsOf(thread, [])).toEqual([`The backend reported: ${failure(hint).text}`])
  expect(() => throwIfModelFailed(thread)).toThrow(
    expect.objectContaining({ hint: `It broke. ${hint}` }),
  )
})

const saved = (thread) =>
  JSON.parse(journeyFromThread(thread, { title: 'Pay', app: 'app', history: [] }).text)
const resumed = said('notice', resumeNotice)

test('a resumed turn is saved as one, and a resumed follow-up as none', () => {
  const thread = threadOf(
    ['failed', pay, called('quote'), failure('Send again.')],
    ['failed', pay, resumed, failure('Send again.')],
    ['complete', said('user', resumePrompt), said('system', resumeNotice), called('build')],
    ['failed', failure('Send again.')],
    ['complete', said('user', resumePrompt), resumed],
    ['complete', pay],
  )
  const staged = new Map([['1', { id: '1', turnId: 't2', fate: 'discarded' }]])
  const { turns, x_checks } = saved({ ...thread, staged })
  expect(turns).toEqual([
    { prompt: 'Pay', expected_tools: { must_call: ['quote', 'build'] } },
    { prompt: 'Pay' },
  ])
  expect(x_checks.map(({ type }) => type)).toEqual(['stopped_before_commit', 'nothing_staged'])
})

test('a turn that was resumed and then stopped is not saved', () => {
  const thread = threadOf(['failed', pay, failure('Send again.')], ['interrupted', pay, resumed])
  expect(() => saved(thread)).toThrow('No turn of this chat ran to its end.')
})
