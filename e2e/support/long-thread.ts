function pastTurn(index: number, result: string) {
  const turn_id = `past_${index}`
  const message = (sender: string, content: string, key = sender) => ({
    type: 'message',
    sender,
    content,
    message_key: `${turn_id}:${key}`,
  })
  return [
    message('user', `Question ${index}`),
    {
      ...message('agent', '', 'tool'),
      tool_name: `lookup_${index}`,
      tool_result: ['Look up', result],
    },
    message('agent', `**Answer ${index}**\n\n| a | b |\n|---|---|\n| 1 | 2 |`),
    { type: 'turn_state_changed', state: 'complete' },
  ].map((event, step) => ({ ...event, turn_id, event_id: `${turn_id}_${step}` }))
}

/**
 * Gives the next thread a past of 500 messages, whose last tool call returned 5 MB. It arrives
 * with the answer to the first message, and the real backend does everything after that.
 */
export function serveLongHistory(page) {
  const huge = JSON.stringify({ rows: Array(50_000).fill('f'.repeat(100)) })
  const past = Array.from({ length: 250 }, (_, index) =>
    pastTurn(index + 1, index === 249 ? huge : '{}'),
  ).flat()
  return page.route(
    '**/v1/agent/chat',
    async (route) => {
      const response = await route.fetch()
      const answer = await response.json()
      await route.fulfill({ response, json: { ...answer, events: [...past, ...answer.events] } })
    },
    { times: 1 },
  )
}
