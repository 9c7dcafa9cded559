import { requireSupportedNode } from '../require-supported-node.js'
import { ensureBuilt } from './ensure-built.js'
import { ensureInstalled } from './ensure-installed.js'

// npm sets this when it packs the folder or installs it from git. It also runs `prepare` after
// every install inside a checkout, which has no need of a build.
if (process.env.npm_package_resolved) {
  requireSupportedNode()
  ensureInstalled()
  ensureBuilt()
}
