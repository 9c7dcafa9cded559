import { expect, test } from 'vitest'
import { readApps } from '#core/backend/apps.ts'
import { aboutApp } from './about-app.ts'

function lines(wire, summary?) {
  const apps = readApps(wire)
  return apps.map((app) => aboutApp(app, { apps, summary, chainName: (id) => `chain ${id}` }))
}

test('an App is described in the words that its backend has, and otherwise not at all', () => {
  expect(
    lines([
      { name: 'a', label: 'Alpha', description: ' Lends\nUSDC. ' },
      { name: 'b', metadata: { description: 'Bridges.' } },
      { name: 'c', label: 'Curve', featureCatalog: ['trading', 'staking'] },
      { name: 'd', label: 'D', description: 7, metadata: { source: 'builtin' } },
      'e',
    ]),
  ).toEqual(['Lends USDC.', 'Bridges.', 'Curve · Trading, staking', '', ''])
  expect(lines([{ name: 'a', label: 'Alpha' }], 'Swaps.')).toEqual(['Swaps.'])
})

test('chains and platforms show only where they tell Apps apart', () => {
  const on = (name, chain_ids, platform = 'main') => ({ name, chain_ids, platform })
  expect(lines([on('a', [1, 10]), on('b', [10, 1]), on('c', [])])).toEqual(['', '', ''])
  expect(lines([on('a', [1]), on('b', [10]), on('c', [])])).toEqual([
    'on chain 1',
    'on chain 10',
    '',
  ])
  expect(lines([on('a', [1]), on('a', [1], 'community')])).toEqual(['main', 'community'])
})
