import { requireSupportedNode } from '../require-supported-node.js'
import { ensureBuilt } from './ensure-built.js'
import { ensureInstalled } from './ensure-installed.js'
import { stopWithParent } from './stop-with-parent.js'

requireSupportedNode()
stopWithParent()
ensureInstalled()
ensureBuilt()
import(new URL('../../../dist/cli/main.js', import.meta.url).href)
