import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { apps } from '../apps/apps.ts'
import { contractAvailable, contractErrors } from '../testing/contract.ts'
import { sandboxForFile, visit } from '../testing/visitor.ts'

const sandbox = sandboxForFile()
const ajv = new Ajv2020()

async function operationsUnder(user, href) {
  const key = { 'Aomi-App-Key': sandbox.info.appKey }
  const { body } = await user.request('GET', href, undefined, key)
  const isOperation = body.kind === 'operation'
  const schema = isOperation ? 'PipelineOperationDescriptor' : 'PipelineDirectory'
  if (contractAvailable) expect(contractErrors(schema, body)).toEqual([])
  if (isOperation) return [body]
  const links = [...body.entries.map((entry) => entry.href), body.next].filter(Boolean)
  return (await Promise.all(links.map((link) => operationsUnder(user, link)))).flat()
}

test('following links from the root finds every tool', async () => {
  const found = await operationsUnder(await visit(sandbox), '/v1/pipeline')
  const names = (tools) => tools.map(({ name }) => name)
  expect(names(found)).toEqual(names(apps.flatMap(({ tools }) => tools)))
})

test.each(apps)('$name calls the tools that it declares', { timeout: 30_000 }, async (app) => {
  const prompts = app.starters.filter((text) => !/slow|402|429|debt|cursor|long/.test(text))
  const turns = await Promise.all(
    prompts.map(async (prompt) => {
      const user = await visit(sandbox, app.name)
      const { events, commits } = await user.ask(prompt)
      const typedData = commits[0]?.action?.payload.message?.typed_data
      if (app.name !== 'orders' || !typedData) return events
      const [{ commit_id, version, review, action }] = commits
      const payloads = [await user.account.sign({ hash: action.payload.digest })]
      const signed = { kind: 'signed', payloads, version, review_digest: review.digest }
      await user.request('POST', `/api/commits/${commit_id}/manual`, signed)
      return [...events, ...(await user.readTurn()).events]
    }),
  )
  const calls = turns.flat().filter((event) => event.tool_arguments ?? event.args)
  for (const { tool_name, tool_arguments, args } of calls) {
    const tool = [...app.tools, ...apps[0].tools].find(({ name }) => name === tool_name)
    expect(tool, tool_name).toBeDefined()
    ajv.validate(tool.parameters, tool_arguments ?? args)
    expect(ajv.errors, tool_name).toBeNull()
  }
  const own = app.name === 'default' ? [] : app.tools.map(({ name }) => name)
  expect(calls.map((call) => call.tool_name)).toEqual(expect.arrayContaining(own))
})
