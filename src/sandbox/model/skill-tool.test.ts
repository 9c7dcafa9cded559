import { expect, test } from 'vitest'
import { call, ownAppsForFile } from './testing/own-app.ts'

const sizes = { long: 3000, snug: 1000, tiny: 1, huge: 4001 }
const skills = Object.entries(sizes).map(([id, tokens]) => ({
  ...{ id, tokens, description: 'A skill.', tools: [] },
  text: `Text of ${id}.`,
}))
const start = ownAppsForFile({ app: { skills } })
const activate = (...skill_ids) => call('activate_skills', { skill_ids })
const inPrompt = ({ requests }) => requests.at(-1).system.match(/(?<=Text of )\w+/g)

test("a turn's skills share Aomi's budget, and an earlier turn's make way", async () => {
  const user = await start('app', activate('long'), activate('huge', 'snug', 'tiny', 'other'))
  expect((await user.ask('Go')).result('activate_skills')).toEqual({
    activated: ['snug'],
    rejected: [
      ['huge', 'token_budget_trim'],
      ['tiny', 'token_budget_trim'],
      ['other', 'invalid'],
    ],
  })
  expect(inPrompt(user)).toEqual(['long', 'snug'])

  user.replies.push(activate('tiny'))
  expect((await user.ask('More')).result('activate_skills').deactivated).toEqual(['long'])
  expect(inPrompt(user)).toEqual(['snug', 'tiny'])
})
