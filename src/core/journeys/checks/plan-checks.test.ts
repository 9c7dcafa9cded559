import { expect, test } from 'vitest'
import { planChecks } from './plan-checks.ts'

test('titles tell apart addresses that begin and end alike', () => {
  const [token, ...accounts] = ['1', '2', '3'].map((digit) => `0xabcd${digit.repeat(32)}abcd`)
  const x_checks = accounts.map((account) => ({ type: 'balance_delta', token, account, delta: 1n }))
  const titles = planChecks({ turns: [], x_checks, unknownChecks: [] }).map(({ title }) => title)
  expect(titles.filter((title) => title.startsWith('Changes'))).toEqual([
    'Changes the 0xabcd1111…abcd balance of 0xabcd2222…abcd',
    'Changes the 0xabcd1111…abcd balance of 0xabcd3333…abcd',
  ])
})
