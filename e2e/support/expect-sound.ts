import { AxeBuilder } from '@axe-core/playwright'
import { expect } from '@playwright/test'

/** No accessibility violation, and no sideways scroll. */
export async function expectSound(page) {
  const { violations } = await new AxeBuilder({ page }).analyze()
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`),
  ).toEqual([])
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0)
}
