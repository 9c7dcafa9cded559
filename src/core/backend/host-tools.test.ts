import { expect, test } from 'vitest'
import { readToolResult } from './host-tools.ts'
import { readSimulation, simulationAnswerSchema } from './read-simulation.ts'

const ran = (kind) => ({ status: { kind } })

test.each([
  [{ execution: ran('succeeded') }, true, 'passed'],
  [{ result: ran('succeeded') }, true, 'passed'],
  [{ success: true, result: '0x01' }, true, 'passed'],
  [{ result: ran('reverted') }, false, 'reverted'],
  [{ execution: ran('halted') }, false, 'reverted'],
  [{ success: false }, false, 'reverted'],
  [{ outcome: ran('succeeded') }, undefined, 'unavailable'],
  [{ result: ran('fine') }, undefined, 'unavailable'],
  [{ execution: 'succeeded' }, undefined, 'unavailable'],
])('a simulated step %j reads alike from the tool and from the route', (step, passed, verdict) => {
  const simulation = { steps: [step] }
  expect(readToolResult('simulate_batch', { simulation }).simulated?.passed).toBe(passed)
  const answer = simulationAnswerSchema.parse({ result: simulation })
  expect(readSimulation(answer, { calls: [{}] }).verdict).toBe(verdict)
})
