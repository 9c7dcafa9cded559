import { expect, test } from 'vitest'
import { Wording } from './wording.ts'

test("on a chain that is in the past, a taped deadline counts from then and the App's own from now", () => {
  const words = new Wording({ facts: {}, now: 9_000_000, chainNow: 1_000_000 })
  expect([999n, 1600n, 9600n].map((time) => words.secondsUntil(time))).toEqual([-1n, 600n, 600n])
})
