import { ensureBuilt } from '../../src/cli/checkout/ensure-built.js'
import { ensureInstalled } from '../../src/cli/checkout/ensure-installed.js'
import { run } from '../../src/cli/checkout/run.js'
import { requireSupportedNode } from '../../src/cli/require-supported-node.js'

requireSupportedNode()
ensureInstalled()
ensureBuilt()
// It imports Playwright, which a fresh clone has only now.
const { ensureBrowser } = await import('../../src/cli/checkout/ensure-browser.js')
ensureBrowser()
if (!run('npx playwright test --config e2e/bench', { stdio: 'inherit' })) process.exit(1)
