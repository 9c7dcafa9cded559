import { exec } from 'node:child_process'
import { requireSupportedNode } from '../require-supported-node.js'
import { ensureBuilt } from './ensure-built.js'
import { ensureInstalled } from './ensure-installed.js'
import { run } from './run.js'

function check(script) {
  console.error(`\n> ${script}`)
  if (!run(`npm run -s ${script}`, { stdio: 'inherit' })) process.exit(1)
}

/** Holds the output back, so that checks that run side by side do not mix their lines. */
function checkAside(script) {
  return new Promise((resolve) => {
    exec(`npm run -s ${script}`, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      console.error(`\n> ${script}\n${stdout}${stderr}`.trimEnd())
      resolve(!error)
    })
  })
}

requireSupportedNode()
ensureInstalled()
// Each tool picks its own mode, whatever the shell says.
delete process.env.NODE_ENV

const checks = Promise.all(['lint', 'typecheck', 'unused'].map(checkAside))
ensureBuilt()
if ((await checks).includes(false)) process.exit(1)
check('test:unit')
// It imports Playwright, which a fresh clone has only now.
const { ensureBrowser } = await import('./ensure-browser.js')
ensureBrowser()
check('test:e2e')
