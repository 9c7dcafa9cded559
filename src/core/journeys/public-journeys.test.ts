import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { tool } from '#sandbox/engine/tool.ts'
import { ownAppsForFile } from '#sandbox/model/testing/own-app.ts'
import { runOnOwnApp, unpassed } from './testing/bench.ts'

// Aomi's journeys are not ours to ship, so they live beside the checkout.
const samples = new URL('../../../../shared/journeys/', import.meta.url)
const journeys = (existsSync(samples) ? readdirSync(samples) : [])
  .filter((name) => name.endsWith('.test.json'))
  .map((name) => [name, JSON.parse(readFileSync(new URL(name, samples), 'utf8'))])
  .filter(([, { turns }]) => turns)

const wantedIn = ({ expected_tools: { must_call = [], any_of = [] } = {} }) => [
  ...must_call,
  ...any_of.slice(0, 1),
]
const call = (name, args = {}) => ({ name, args })
const contract = `0x${'1'.repeat(40)}`

/** A model that does what the journey asks, through the real host tools, on the journey's chain. */
function repliesFor({ wallet_seed: { chain_id } = {}, turns, final_assertion }) {
  const { user_state: { pending_txs, pending_eip712s } = {}, tool_responses } = final_assertion
  const raw = (pending_txs?.expect_any[0].data_starts_with ?? '').padEnd(10, '1')
  const stage = call('stage_tx', { chain_id, to: contract, data: { raw } })
  const sign = call('evm_commit_message', { chain_id, message: 'An order' })
  const ending = [
    ...Array(pending_txs?.min_count ?? 0).fill(stage),
    ...(pending_txs ? [call('simulate_batch'), call('commit_txs')] : []),
    ...(pending_eip712s?.min_count ? [sign] : []),
    ...(tool_responses ? [call('echo', tool_responses)] : []),
  ]
  return turns.flatMap((turn) => {
    const calls = [
      ...wantedIn(turn).map((name) => call(name)),
      ...(chain_id && turn === turns[0] ? [call('get_account_info')] : []),
      ...(turn.callback_after ? [sign] : []),
      ...(turn === turns.at(-1) ? ending : []),
    ]
    const words = Array(turn.callback_after ? 2 : 1).fill({ text: 'Done.' })
    return [...(calls.length > 0 ? [{ calls }] : []), ...words]
  })
}

describe.skipIf(journeys.length === 0)("Aomi's public journeys, with no fork", () => {
  const names = new Set(journeys.flatMap(([, { turns }]) => turns.flatMap(wantedIn)))
  const tools = ['echo', ...names].map((name) => tool(name, 'Echoes.'))
  const start = ownAppsForFile({ app: { tools } }, { paceMs: 0 })

  test.each(journeys)('%s passes for an App that does what it asks', async (_, journey) => {
    const { info } = await start('app', ...repliesFor(journey))
    const run = await runOnOwnApp(info, 'app', journey, { allowMadeUpCallbacks: true })
    expect([run.verdict, run.error, unpassed(run)]).toEqual(['passed', undefined, []])
  })
})
