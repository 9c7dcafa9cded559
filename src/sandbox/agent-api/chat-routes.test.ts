import { expect, test } from 'vitest'
import { sandboxForFile, visit } from '../testing/visitor.ts'

const sandbox = sandboxForFile()
const isComplete = ({ data }) => data.includes('"state":"complete"')
const eventsIn = (frames) =>
  frames.filter(({ event }) => event === 'page').flatMap(({ data }) => JSON.parse(data).events)

test('a repeated key replays its turn, and cannot be used for another', async () => {
  const user = await visit(sandbox)
  const key = { 'Idempotency-Key': 'once' }
  const first = await user.start('Balance', {}, key)
  await user.readTurn()
  expect((await user.start('Balance', { cursor: first.body.cursor }, key)).text).toBe(first.text)
  expect((await user.start('Other', {}, key)).status).toBe(409)
  const { events } = (await user.request('GET', user.chatPath)).body
  expect(events.filter(({ sender }) => sender === 'user')).toHaveLength(1)
})

test.each([
  [{ agent: 'aomi/main' }, {}, 400, 'invalid_request'],
  [{ message: 'x'.repeat(32_001) }, {}, 400, 'invalid_request'],
  [{ message: 'x'.repeat(2 ** 20) }, {}, 413, 'invalid_request'],
  [{ userState: { evm: { broadcaster: 'me' } } }, {}, 400, 'invalid_request'],
  [{ model: 'other' }, {}, 400, 'invalid_request'],
  [{}, { 'Idempotency-Key': undefined }, 400, 'invalid_request'],
  [{}, { Authorization: undefined }, 401, 'unauthenticated'],
  [{ app: 'invoices' }, {}, 401, 'app_key_required'],
  [{ app: 'invoices' }, { 'Aomi-App-Key': 'wrong' }, 401, 'app_key_required'],
  [{ app: 'invoices' }, { 'Aomi-App-Key': 'sandbox-other-key' }, 403, 'app_key_not_scoped'],
  [{ app: 'faults', message: "Run up the builder's debt" }, {}, 402, 'builder_debt'],
  [{ agent: 'aomi/main' }, {}, 400, 'invalid_request'],
  [{ app: 'missing' }, {}, 404, 'app_not_found'],
  [{ app: 'swap', applicationId: 1 }, {}, 404, 'app_not_found'],
  [{ app: 'inactive-example' }, {}, 409, 'app_inactive'],
  [{ app: 'loading-example' }, {}, 503, 'app_loading'],
])('bad start %# is refused and creates no session', async (fields, headers, status, code) => {
  const user = await visit(sandbox)
  expect(await user.start('Balance', fields, headers)).toMatchObject({
    status,
    body: { error: { code } },
  })
  expect((await user.request('GET', '/v1/agent/sessions')).body.sessions).toEqual([])
})

test('every second turn stores the prompt and the answer late', async () => {
  const user = await visit(sandbox)
  const { pages } = await user.ask('Balance')
  const { body } = await user.start('Balance', { cursor: pages.at(-1).cursor })
  expect(body.events).toMatchObject([{ state: 'processing' }])
  expect((await user.readTurn()).events.slice(-2)).toMatchObject([
    { state: 'complete' },
    { sender: 'agent' },
  ])
})

test('history comes in pages, and a cursor fits only its own session', async () => {
  const user = await visit(sandbox)
  const seen = []
  for (let turn = 0; turn < 9; turn++) seen.push(...(await user.ask('Balance')).events)
  const first = (await user.request('GET', user.chatPath)).body
  const second = (await user.request('GET', `${user.chatPath}?cursor=${first.cursor}`)).body
  expect([first.has_more, second.has_more]).toEqual([true, false])
  expect([...first.events, ...second.events]).toEqual(seen)

  const other = await visit(sandbox)
  await other.ask('Balance')
  const foreign = await other.request('GET', `${other.chatPath}?cursor=${first.cursor}`)
  expect(foreign.body.error.code).toBe('invalid_cursor')
  expect((await other.request('GET', user.chatPath)).body.error.code).toBe('session_not_found')
})

test('live text is the whole text so far, and an interrupt keeps it', async () => {
  const user = await visit(sandbox, 'faults')
  const turnId = (await user.start('Stream a long answer')).body.started_turn_id
  const { frames } = await user.stream(({ data }) => data.includes('Part 3'))
  const liveTexts = frames
    .filter(({ event }) => event === 'message')
    .map(({ data }) => JSON.parse(data))
  expect(liveTexts.at(-1).message.content.startsWith(liveTexts[0].message.content)).toBe(true)
  expect(liveTexts.at(-1).revision).toBeGreaterThan(liveTexts[0].revision)
  expect((await user.start('Another')).body.error.code).toBe('execution_conflict')

  const { body } = await user.request('POST', `${user.chatPath}/interrupt`, { turnId })
  expect(body.terminal_turn).toEqual({ turn_id: turnId, state: 'interrupted' })
  const { answer, state } = await user.readTurn()
  expect([state, answer.includes('Part 3')]).toEqual(['interrupted', true])
  expect((await user.ask('Fail a tool call')).tools).toEqual(['get_price'])
})

test('a long reply travels as few frames', async () => {
  const user = await visit(sandbox, 'faults')
  const turnId = (await user.start('Stream a long answer')).body.started_turn_id
  const startedAt = Date.now()
  const { frames } = await user.stream(({ data }) => data.includes('Part 20'))
  const elapsedMs = Date.now() - startedAt
  await user.request('POST', `${user.chatPath}/interrupt`, { turnId })
  const lengths = frames
    .filter(({ event }) => event === 'message')
    .map(({ data }) => JSON.parse(data).message.content.length)
  expect(lengths.length).toBeGreaterThan(2)
  expect(lengths.slice(0, -1).reduce((sum, length) => sum + length)).toBeLessThanOrEqual(
    50 * elapsedMs,
  )
})

test('a silent turn keeps its stream alive', { timeout: 15_000 }, async () => {
  const user = await visit(sandbox, 'faults')
  await user.start('Take a slow turn')
  const { frames } = await user.stream(({ event }) => event === 'comment')
  expect(frames.at(-1).data).toBe('keep-alive')
  expect(frames.some(isComplete)).toBe(false)
})

test.each([
  ['Drop the stream', 'dropped', 'page'],
  ['Force a resync', 'closed', 'resync'],
  ['Expire the cursor', 'closed', 'page'],
])('"%s" breaks the first stream and not the next', async (prompt, ending, lastFrame) => {
  const user = await visit(sandbox, 'faults')
  await user.start(prompt)
  const broken = await user.stream(isComplete)
  expect([broken.ending, broken.frames.at(-1).event]).toEqual([ending, lastFrame])
  const { cursor } = JSON.parse(broken.frames.findLast(({ event }) => event === 'page').data)
  const resumed = await user.request('GET', `${user.chatPath}?cursor=${cursor}`)
  expect(resumed.status).toBe(prompt.includes('cursor') ? 410 : 200)
  const notes = eventsIn((await user.stream(isComplete)).frames).filter(({ content }) =>
    content?.startsWith('This note'),
  )
  expect(notes).toHaveLength(2)
})

test('a poll meets the expired cursor too', async () => {
  const user = await visit(sandbox, 'faults')
  await expect(user.ask('Expire the cursor')).rejects.toThrow('cursor_expired')
})

test('sessions are listed in pages, renamed and deleted', async () => {
  const user = await visit(sandbox)
  const path = `/v1/agent/sessions/${user.sessionId}`
  await user.ask('Balance')
  await user.start('Balance', { sessionId: 'second' })
  const first = (await user.request('GET', '/v1/agent/sessions?limit=1')).body
  const rest = (await user.request('GET', `/v1/agent/sessions?cursor=${first.nextCursor}`)).body
  expect([...first.sessions, ...rest.sessions].map(({ id }) => id)).toEqual([
    'second',
    user.sessionId,
  ])
  await user.request('PATCH', path, { title: 'Renamed' })
  expect((await user.request('GET', path)).body.title).toBe('Renamed')
  const remove = async () =>
    (await user.request('DELETE', path, undefined, { 'Idempotency-Key': 'd' })).status
  expect([await remove(), await remove()]).toEqual([204, 204])
  expect((await user.request('GET', path)).status).toBe(404)
})
