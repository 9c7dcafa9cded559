import { requireSupportedNode } from '../require-supported-node.js'
import { ensureBuilt } from './ensure-built.js'
import { ensureInstalled } from './ensure-installed.js'
import { run } from './run.js'

function check(script) {
  console.error(`\n> ${script}`)
  if (!run(`npm run -s ${script}`, { stdio: 'inherit' })) process.exit(1)
}

requireSupportedNode()
ensureInstalled()
// Each tool picks its own mode, whatever the shell says.
delete process.env.NODE_ENV

for (const script of ['lint', 'typecheck', 'unused', 'test:unit']) check(script)
ensureBuilt()
// It imports Playwright, which a fresh clone has only now.
const { ensureBrowser } = await import('./ensure-browser.js')
ensureBrowser()
check('test:e2e')
