import { tool } from '../engine/tool.ts'
import { contentFaults } from './faults/content-faults.ts'
import { deliveryFaults } from './faults/delivery-faults.ts'
import { forgeryFaults } from './faults/forgery-faults.ts'
import { signatureFaults } from './faults/signature-faults.ts'
import { walletFaults } from './faults/wallet-faults.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { quoteTool } from './swap-app.ts'

const faults = [
  ...walletFaults,
  ...forgeryFaults,
  ...signatureFaults,
  ...deliveryFaults,
  ...contentFaults,
]

/** A prompt that names several faults gets none. */
function faultFor(prompt: string) {
  const [fault, another] = faults.filter(({ words }) => words.test(prompt.slice(0, 300)))
  return another ? undefined : fault
}

export const faultsApp = scriptedApp({
  name: 'faults',
  label: 'Faults',
  summary: 'Misbehaves on request, to show how each failure is handled.',
  features: ['developer'],
  tools: [
    quoteTool,
    tool('get_price', 'Reads a price feed that always times out.', {
      pair: ['string', 'The pair, such as ETH/USD.'],
    }),
    tool('echo_amount', 'Returns its argument as a bare JSON number.', {
      amount: ['integer', 'Any whole number.'],
    }),
    tool('export_rows', 'Returns a very long result.', {
      count: ['integer', 'How many rows to return.'],
    }),
  ],
  starters: faults.map(({ starter }) => starter),
  refuse(prompt) {
    const fault = faultFor(prompt)
    return fault && 'refusal' in fault ? fault.refusal : undefined
  },
  async reply(host, prompt) {
    const fault = faultFor(prompt)
    return fault && 'act' in fault ? fault.act(host, prompt) : undefined
  },
})
