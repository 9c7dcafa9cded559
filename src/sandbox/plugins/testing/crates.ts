import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const at = (path) => fileURLToPath(new URL(path, import.meta.url))

/** The example App, on Aomi's SDK. Its first build compiles the SDK, which takes a while. */
export const tipJarCrate = at('../../../../examples/tip-jar')
/** A tool for each way to misbehave, straight on the C interface. */
export const faultsCrate = at('./faults')
/** Pays what a vendor quotes. */
export const payerCrate = at('./payer')

/** Add this to a command's environment, so that tests share one build, outside the sources. */
export const cargoTarget = { CARGO_TARGET_DIR: at('../../../../node_modules/.cache/cargo') }
export const cargoEnv = { ...process.env, ...cargoTarget } as Record<string, string>

const hasCargo = spawnSync('cargo', ['--version']).status === 0

/** Whether a test that builds a crate can run: `describe.runIf(needsCargo())`. */
export function needsCargo(): boolean {
  if (hasCargo) return true
  if (process.env.CI) throw new Error('There is no cargo, and CI may not skip the plugin tests.')
  console.warn('There is no cargo, so the tests that build a plugin are skipped.')
  return false
}
