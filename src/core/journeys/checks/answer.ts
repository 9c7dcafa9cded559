/** Yes, no, or absent where the evidence cannot say. */
export type Answer = boolean | undefined

export function someOf(answers: Answer[]): Answer {
  if (answers.includes(true)) return true
  return answers.includes(undefined) ? undefined : false
}

export function noneOf(answers: Answer[]): Answer {
  const some = someOf(answers)
  return some === undefined ? undefined : !some
}

export function allOf(answers: Answer[]): Answer {
  if (answers.includes(false)) return false
  return answers.includes(undefined) ? undefined : true
}
