import { AxeBuilder } from '@axe-core/playwright'
import { expect } from '@playwright/test'

/** No accessibility violation, and no sideways scroll. */
export async function expectSound(page, onlyRules?) {
  // The default mode opens a second page for each check, to gather what frames report.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] })
  const { violations } = await (onlyRules ? axe.withRules(onlyRules) : axe).analyze()
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`),
  ).toEqual([])
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0)
}
