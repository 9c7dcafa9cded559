import { expect, test } from 'vitest'
import { readManifest } from './read-manifest.ts'

const tool = { name: 'quote', description: 'Quotes.', parameters_schema: { type: 'object' } }
const oldest = { sdk_version: '0.1.15', name: 'app', version: '1', preamble: '', tools: [tool] }
const read = (more) => readManifest(JSON.stringify({ ...oldest, ...more }))

test('no namespaces means the EVM tools, and an empty list means none', () => {
  expect(read({})).toMatchObject({ namespaces: ['evm-core'], secrets: [], skills: [] })
  expect(read({ namespaces: [] }).namespaces).toEqual([])
})

test('a skill has its tools, and its sections as one text', () => {
  const sections = [
    { name: 'a', content: 'One' },
    { name: 'b', content: '🦊🦊🦊🦊🦊' },
  ]
  const skills = [{ id: 'app/quoting', injected_tools: ['quote'], sections }]
  expect(read({ skills, required_interfaces: ['app_skills_v1'] }).skills).toEqual([
    {
      id: 'app/quoting',
      description: '',
      tools: ['quote'],
      text: '### a\nOne\n\n### b\n🦊🦊🦊🦊🦊',
      tokens: 2,
    },
  ])
})

test.for([
  [{ required_interfaces: ['routes_v1', 'evm_sponsored_4337_v1'] }, 'needs evm_sponsored_4337_v1,'],
  [{ evm_execution: 'aomi_sponsored_4337' }, 'needs evm_execution = aomi_sponsored_4337,'],
  [{ tools: [tool, tool] }, 'Two tools are named quote.'],
  [{ tools: [{ ...tool, name: '' }] }, 'Its tools[0].name is missing or malformed.'],
])('%j is refused', ([more, sentence]) => {
  expect(() => read(more)).toThrow(sentence)
})

test('an App that cannot run here is still read for a check', () => {
  const text = JSON.stringify({ ...oldest, tools: [tool, tool], evm_execution: 'sponsored' })
  expect(readManifest(text, true).text).toBe(text)
})
