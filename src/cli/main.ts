#!/usr/bin/env node
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { requireSupportedNode } from './require-supported-node.js'

requireSupportedNode()

// Loaded after the check, because an old Node would fail on them with a stack trace.
const { runCommand } = await import('./run-command.ts')
const { servePage } = await import('./serve-page.ts')

const pageDir = fileURLToPath(new URL('../page', import.meta.url))
await runCommand((options) => servePage({ ...options, pageDir }), join(pageDir, 'journeys'))
