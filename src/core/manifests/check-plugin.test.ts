import { expect, test } from 'vitest'
import { checkBuiltManifest, checkManifest } from './check-manifest.ts'
import { skillDigest } from './skill-digest.ts'
import { skillSchema } from './skill-schema.ts'

const field = { type: 'string', description: 'Such as 1.' }
const tool = (name, parameters_schema = { type: 'object', properties: { id: field } }) => ({
  name,
  description: `Reads ${name}.`,
  parameters_schema,
})
const manifest = (fields) => ({
  ...{ sdk_version: '6.0.1', ffi_version: 1, name: 'jar', version: '1', preamble: 'Use get_a.' },
  ...{ tools: [tool('get_a')], namespaces: ['evm-core'], ...fields },
})
const found = (fields) =>
  checkBuiltManifest(JSON.stringify(manifest(fields)))
    .filter(({ style }) => !style)
    .map(({ level, message }) => `${level}: ${message}`)

const sized = (tokens) => [{ name: 'rules', content: '😀'.repeat(tokens * 4) }]
function skill(fields = {}) {
  const plain = { id: 'jar/tips', description: 'Tips.', sections: sized(1), ...fields }
  return {
    content_digest: skillDigest(skillSchema.parse({ content_digest: '', ...plain })),
    ...plain,
  }
}
const withSkill = (fields) => ({ skills: [skill(fields)] })
const withTool = (...parts) => ({ tools: [tool('get_a'), tool(...parts)] })
const withArgument = (schema, rest = {}) =>
  withTool('get_b', { type: 'object', properties: { x: { description: '1', ...schema } }, ...rest })

test.each([
  {},
  { ffi_version: undefined, sdk_version: '5.1.2' },
  { preamble: 'é'.repeat(6 * 1024) },
  { ...withTool('stage_tx'), namespaces: [] },
  withSkill({ sections: sized(4000), injected_tools: ['get_a'] }),
  withArgument({ anyOf: [{ $ref: '#/$defs/A' }, { type: 'null' }] }, { $defs: { A: field } }),
  withArgument({ type: 'object', properties: { field }, additionalProperties: false }),
])('an App that Aomi and the providers take has no findings: %#', (fields) => {
  expect(found(fields)).toEqual([])
})

test.each([
  [/^error: stage_tx is the name of a host tool in evm-core/, withTool('stage_tx')],
  [/^warning: Some of Aomi's hosts have a tool named evm_call/, withTool('evm_call')],
  [/^error: Aomi refuses the tool name "get_B"/, withTool('get_B')],
  [/^warning: OpenAI refuses a tool name of over 64/, withTool('b'.repeat(65))],
  [/^error: The namespace database is private/, { namespaces: ['database'] }],
  [/^error: ffi_version must be 1/, { ffi_version: 2 }],
  [/^warning: SDK 4.0.0 gives no ffi_version/, { ffi_version: undefined, sdk_version: '4.0.0' }],
  [/^error: The App requires the interface x_v1/, { required_interfaces: ['routes_v1', 'x_v1'] }],
  [/^error: The preamble has 32,770 bytes/, { preamble: 'é'.repeat(16_385) }],
  [/^warning: The preamble has 12,290 bytes/, { preamble: 'é'.repeat(6145) }],
  [/^error: .* has 4,001 tokens/, withSkill({ sections: sized(4001) })],
  [/^error: .* needs an id of "jar\/"/, withSkill({ id: 'other/tips' })],
  [/^error: .* needs an id of "jar\/"/, withSkill({ id: 'jar/Tips' })],
  [/^error: .* has no description/, withSkill({ description: '' })],
  [/^error: .* has no sections/, withSkill({ sections: [] })],
  [/^error: .* two sections named "rules"/, withSkill({ sections: [...sized(1), ...sized(1)] })],
  [/^error: .* content_digest that is not/, withSkill({ content_digest: '00' })],
  [/^error: .* owns get_z, which the App lacks/, withSkill({ injected_tools: ['get_z'] })],
  [/^error: .* lists get_a twice/, withSkill({ injected_tools: ['get_a', 'get_a'] })],
  [/^error: Two skills have the id/, { skills: [skill(), skill()] }],
  [
    /^error: The skills jar.a and jar.b both own get_a/,
    { skills: ['jar/a', 'jar/b'].map((id) => skill({ id, injected_tools: ['get_a'] })) },
  ],
  [
    /^warning: .* 4,002 tokens, .* token_budget_trim/,
    { skills: ['jar/a', 'jar/b'].map((id) => skill({ id, sections: sized(2001) })) },
  ],
  [/^error: skills\[0\].sections is missing/, { skills: [{ id: 'jar/a' }] }],
  [
    /^note: .* digests were not checked/,
    { sdk_version: '7.0.0', ...withSkill({ content_digest: '' }) },
  ],
  [/^warning: .* offers get_b, .* no "properties"/, withTool('get_b', { type: 'object' })],
  [/^warning: .* offers get_b, .* type is not "object"/, withTool('get_b', true)],
  [
    /^warning: The arguments of get_b have oneOf at their root/,
    withArgument(field, { oneOf: [{}] }),
  ],
  [/^warning: .* get_b, x has no type/, withArgument({})],
  [/^warning: .* get_b, x\[\] has no type/, withArgument({ type: 'array', items: true })],
  [/^warning: .* get_b, x is a map/, withArgument({ type: 'object', additionalProperties: field })],
  [
    /^warning: .* get_b, A.y is an object with no "properties"/,
    withArgument(
      { $ref: '#/$defs/A' },
      { $defs: { A: { type: 'object', properties: { y: { type: ['object', 'null'] } } } } },
    ),
  ],
  [/^note: .* svm-reads .* Solana does not run here/, { namespaces: ['svm-reads'] }],
  [/^note: .* aomi-core .* scheduler/, { namespaces: ['aomi-core'] }],
  [/^note: .* do not run here: schedule_cron\.$/, { preamble: 'Call schedule_cron.' }],
  [/^note: .* sponsored transactions/, { evm_execution: 'aomi_sponsored_4337' }],
  [/^note: .* guard, which does not run here/, withSkill({ guard: { evm: { chain_ids: [1] } } })],
  [
    /^note: .* hooks, which do not run here/,
    withSkill({ hooks: [{ tool: 'a', pre_call: ['b'] }] }),
  ],
])('one fault gives one finding: %s', (finding, fields) => {
  expect(found(fields)).toEqual([expect.stringMatching(finding)])
})

test('a digest that aomi-sdk 6.0.1 gave is accepted', () => {
  const fields = {
    tags: ['tip'],
    injected_tools: ['get_a'],
    sections: [{ name: 'rules', content: 'Tip €1.' }],
    guard: {
      id: 'jar/tips',
      evm: { selectors: { 9: 'a()', 10: 'b()' }, chain_ids: [1] },
      limits: {},
    },
    hooks: [{ tool: 'get_a', post_call: ['log'] }],
    content_digest: 'f3f88ff0fbd33f764feedaf5cf9422b2ecc2dca195522e79cf44df55b70fada0',
  }
  expect(found(withSkill(fields)).filter((line) => !line.startsWith('note'))).toEqual([])
})

test('each fault in a guard is named', () => {
  const guard = {
    id: 'jar/other',
    evm: {
      contracts: { short: '0x11', fine: `0x${'1'.repeat(40)}` },
      selectors: { spaced: 'buy(uint256, address)', fine: 'buy()', hex: '0xd0e30db0' },
      approve_spenders: ['fine', 'constructor'],
    },
    svm: {
      program_ids: { short: '1'.repeat(31), system: '1'.repeat(32), fine: 'J'.repeat(43) },
      discriminators: { capital: 'Route', fine: 'route' },
      clusters: ['mainnet', 'devnet'],
    },
    limits: { hard_cap: 1, confirm_cap: 2 },
  }
  expect(
    found(withSkill({ guard })).flatMap(
      (line) => /^error.*refuses: (\S+ \S+)/.exec(line)?.[1] ?? [],
    ),
  ).toEqual([
    'id is',
    'evm.contracts.short must',
    'evm.approve_spenders names',
    'evm.selectors.spaced must',
    'evm.chain_ids must',
    'svm.program_ids.short must',
    'svm.discriminators.capital must',
    'the cluster',
    'limits.confirm_cap is',
  ])
})

test("a project's root aomi.toml is valid, and a single [agents] table is not", () => {
  const levels = (text) => checkManifest(text).findings.map(({ level, line }) => [level, line])
  expect(levels('publisher = "me"\n[[agents]]\nname = "a"\n[[agents]]')).toEqual([['note', 2]])
  expect(levels('publisher = "me"\n[agents]')).toEqual([['error', 2]])
})
