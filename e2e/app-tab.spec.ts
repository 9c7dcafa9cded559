import { expect } from '@playwright/test'
import { openApp } from './support/chat.ts'
import { button } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const section = (page, name) =>
  page.getByRole('tabpanel').getByRole('region', { name, exact: true })

async function openTab(page, app, backend = '') {
  await openApp(page, app, backend)
  await page.getByRole('tab', { name: 'App', exact: true }).click()
}

test('tools cost a sign-in only on a click, secrets want a wallet, and a manifest is checked', async ({
  page,
  context,
  startProxy,
}) => {
  const proxy = await startProxy()
  const signIns = () => proxy.requests.filter(({ path }) => path.includes('guest'))
  await openTab(page, 'treasury', proxy.url)
  await expect(section(page, 'About')).toContainText('Ready')
  await expect(section(page, 'Secrets')).toContainText('Sign in with a wallet')
  expect(signIns()).toEqual([])
  await button(page, 'List tools').click()
  await section(page, 'Tools').getByText('get_payroll', { exact: true }).click()
  await expect(section(page, 'Schema')).toContainText('"object"')
  expect(signIns()).toHaveLength(1)

  const body = '[{"name": "treasury", "app_release_tag": "v1.4.0"}]'
  proxy.answer(/^GET \S+\/apps/, { status: 200, body })
  await openTab(page, 'treasury', proxy.url)
  await expect(section(page, 'About')).toContainText(/Release\s*v1\.4\.0/)

  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const manifest = section(page, 'Manifest')
  const buffer = Buffer.from('[app]\nname = "My App"\naccess_token = "ghp_planted"')
  await manifest
    .locator('[type=file]')
    .setInputFiles({ name: 'aomi.toml', mimeType: 'text/plain', buffer })
  await expect(manifest.getByRole('listitem').first()).toHaveText(/^access_token must.*Line 3/)
  expect(await page.content()).not.toContain('ghp_planted')

  await page.evaluate(() => navigator.clipboard.writeText('[app]\n\naccess_token = ghp_planted'))
  await manifest.getByRole('textbox').press('ControlOrMeta+v')
  await expect(manifest.getByRole('listitem')).toHaveText(/not valid TOML.*Line 3, column 16/)
  expect(await page.content()).not.toContain('ghp_planted')

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File(['#'.repeat(5_000_000)], 'large.toml'))
    return transfer
  })
  await manifest
    .getByRole('group', { name: 'Manifest file' })
    .dispatchEvent('drop', { dataTransfer })
  await expect(manifest).toContainText('over 1 MB')
})
