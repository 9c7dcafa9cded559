import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { expect } from '@playwright/test'
import { recordingTextIn } from '#core/thread/recording/web-page.ts'
import { startModelServer } from '#sandbox/model/testing/model-server.ts'
import { cargoEnv, faultsCrate, needsCargo } from '#sandbox/plugins/testing/crates.ts'
import { downloaded } from './support/downloaded.ts'
import { button, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { startCommand } from './support/start-command.ts'

test.skip(!needsCargo(), 'There is no cargo.')
test.setTimeout(120_000)

// No escaping changes their two ends, so a search for those finds every spelling, and half of one.
const inFile = 'Qzx7head/"+ &\\!=file-Wvk9tail'
const inPage = 'Qzx7head?"% <\\*=page-Wvk9tail'
const planted = /.{0,60}(Qzx7head|Wvk9tail).{0,60}/g
const leaks = ['leak', 'leak_error', 'leak_update', 'leak_panic', 'leak_garbage']

/** Hears the body of every answer that the page gets, streams too, as it arrives. */
async function tapAnswers(page) {
  const answers = []
  await page.exposeFunction('heard', (piece) => answers.push(piece))
  await page.addInitScript(() => {
    const send = window.fetch
    window.fetch = async (...args) => {
      const response = await send(...args)
      const body = response.clone().body?.pipeThrough(new TextDecoderStream())
      body?.pipeTo(new WritableStream({ write: window.heard })).catch(() => {})
      return response
    }
  })
  return answers
}

async function run(...args) {
  const child = spawn(process.execPath, ['dist/cli/main.js', ...args], { env: cargoEnv })
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  return { stdout, stderr }
}

test('a secret that a plugin leaks in every way is in no output', async ({ page, servers }) => {
  const at = (name) => test.info().outputPath(name)
  // It calls every tool that leaks, and then repeats all that it was told.
  const model = await startModelServer(({ last, system }) =>
    last.includes('Spill it')
      ? { calls: leaks.map((name) => ({ name })) }
      : { text: `${last}\n\n${system}\n\nThat is all.` },
  )
  servers.push(model)
  writeFileSync(at('.env'), `FAULT=required\n  \nFAULTS_KEY='${inFile}'\n`)
  const plugin = ['--plugin', faultsCrate, '--env-file', at('.env')]
  const flags = [...plugin, '--provider-url', model.url]
  const outputs = {}

  const answers = await tapAnswers(page)
  const started = await startCommand(servers, ['--port=0', ...flags])
  await page.goto(started.url)
  const notice = page.getByText('Fill FAULTS_TOKEN under Secrets')
  await expect(notice).toBeVisible()
  await page.getByRole('tab', { name: 'App' }).click()
  const slot = page.getByRole('form', { name: 'Secret FAULTS_TOKEN' })
  await slot.getByLabel('FAULTS_TOKEN').fill(inPage)
  await button(slot, 'Save').click()
  await expect(notice).toBeHidden()
  await say(page, 'Spill it')
  await expect(transcript(page)).toContainText('That is all.')
  await expect(button(page, 'Stop')).toBeHidden()
  await expect(transcript(page)).toContainText(/panicked at src.lib\.rs:\d+/)
  // Both values reached the plugin, which gives back its context.
  for (const name of ['FAULTS_KEY', 'FAULTS_TOKEN']) {
    expect(model.requests.at(-1).last).toContain(`"${name}":"[redacted]"`)
  }
  await page.getByRole('tab', { name: 'Model' }).click()
  await expect.poll(() => answers.join('')).toContain('"steps":[{')
  outputs.page = await page.content()

  await button(page, 'Share').click()
  for (const name of ['Save recording', 'Save as Markdown', 'Save as web page']) {
    outputs[name] = await downloaded(page, name)
  }
  // The page holds its recording compressed.
  outputs['Save as web page'] += await recordingTextIn(outputs['Save as web page'])
  await button(page, 'Close').click()
  await button(page, 'More').click()
  await page.getByRole('menuitem', { name: 'Stored data' }).click()
  outputs.export = await downloaded(page, 'Export')
  outputs.answers = answers.join('')
  outputs.start = started.output()

  const journey = {
    user_story: 'It fails, so that the reports quote the App',
    turns: [{ prompt: 'Spill it', expected_tools: { must_call: leaks } }],
    final_assertion: { no_errors: true },
  }
  writeFileSync(at('test.json'), JSON.stringify(journey))
  const reports = ['--junit', at('junit.xml'), '--html', at('report.html')]
  const [call, chat, tested] = await Promise.all([
    run('call', 'leak', ...plugin),
    run('chat', '--prompt', 'Spill it', ...flags),
    run('test', at('test.json'), '--json', ...reports, ...flags),
  ])
  Object.assign(outputs, {
    call: call.stdout,
    chat: chat.stdout,
    json: tested.stdout,
    stderr: call.stderr + chat.stderr + tested.stderr,
    junit: readFileSync(at('junit.xml'), 'utf8'),
    report: readFileSync(at('report.html'), 'utf8'),
    requests: model.requests.map(({ raw }) => raw).join('\n'),
  })
  expect(chat.stderr).toContain('faults requires the secret FAULTS_TOKEN, which is empty.')

  for (const [name, output] of Object.entries(outputs)) {
    expect.soft(output.match(planted), `the secret in ${name}`).toBeNull()
    // An output that holds nothing of the leak would pass the search for no reason.
    expect.soft(/Leaked \\?\[redacted/.test(output), `the leak's place in ${name}`).toBe(true)
  }
})
