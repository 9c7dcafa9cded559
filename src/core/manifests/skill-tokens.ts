/** The most tokens that Aomi allows in one skill, and in all that are active together. */
export const skillTokenBudget = 4000

/** A skill's size as Aomi's SDK estimates it: a token to four code points of its sections' content. */
export function skillTokens(sections: { content: string }[]): number {
  return Math.ceil(sections.reduce((sum, { content }) => sum + [...content].length, 0) / 4)
}
