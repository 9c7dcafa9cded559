import { expect, test } from 'vitest'
import { journeyJsonSchema } from './journey-schema.ts'

// A JSON Schema pattern has no flags, so a regex that leans on `i` marks a checksummed address wrong.
test("the editor's patterns take hex in either letter case", () => {
  const patterns = JSON.stringify(journeyJsonSchema()).match(/"pattern":"[^"]*a-f[^"]*"/g)
  expect(patterns).not.toBeNull()
  for (const pattern of patterns ?? []) expect(pattern).toContain('A-F')
})
