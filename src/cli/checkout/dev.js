import { requireSupportedNode } from '../require-supported-node.js'
import { ensureInstalled } from './ensure-installed.js'
import { stopWithParent } from './stop-with-parent.js'

requireSupportedNode()
stopWithParent()
ensureInstalled()
// Vite turns hot reload off in production mode.
process.env.NODE_ENV = 'development'

const { register } = await import('tsx/esm/api')
register()
const { runCommand } = await import('../run-command.ts')
const { serveDevPage } = await import('../serve-dev-page.ts')
await runCommand(serveDevPage, 'public/journeys')
