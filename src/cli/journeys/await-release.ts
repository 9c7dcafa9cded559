import { resolveApp } from '#core/backend/apps.ts'
import { readRelease } from '#core/backend/read-release.ts'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { backoffMs, sleep } from '#core/base/sleep.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import type { CommandContext, OpenBackend } from '../open-backend.ts'

export interface ReleaseFlags {
  expectRelease?: string | undefined
  timeout?: number | undefined
}

/** With no `--timeout`, a mistyped tag must not hold a CI job for hours. */
const defaultWaitMs = 600_000

/** Resolves once each of these Apps, named as for `--app`, is on the expected release. */
export async function awaitRelease(
  { expectRelease: tag, timeout }: ReleaseFlags,
  apps: string[],
  opened: OpenBackend,
  { terminal, signal: stopped }: CommandContext,
): Promise<void> {
  if (tag === undefined) return
  const signal = timeout ? stopped : AbortSignal.any([stopped, AbortSignal.timeout(defaultWaitMs)])

  async function obstacleFor(app: string): Promise<string | undefined> {
    try {
      const { token } = await opened.signIn()
      const live = await readRelease(opened, resolveApp(app, []).target, token)
      if (live === tag) return undefined
      return live ? `It is on ${live}.` : 'The backend names no live release for it.'
    } catch (error) {
      return `The list of Apps cannot be read: ${messageOf(error)}`
    }
  }

  for (const app of new Set(apps)) {
    let told = 'The backend has not answered.'
    for (let tries = 1; ; tries++) {
      const obstacle = await untilAborted(obstacleFor(app), signal).catch(() => told)
      if (!obstacle) break
      // Nothing is ever deployed to the command's own sandbox.
      if (signal.aborted || opened.sandbox) {
        const message = terminal.inline(`Release ${tag} of ${app} is not live. ${obstacle}`, 500)
        throw new PlaygroundError('other-release', message, {
          hint: opened.sandbox
            ? 'Give --backend-url to wait for a deploy.'
            : 'Check the tag and the deploy, or allow longer with --timeout.',
        })
      }
      if (obstacle !== told) {
        terminal.warn(terminal.inline(`Waiting for release ${tag} of ${app}. ${obstacle}`, 500))
      }
      told = obstacle
      await sleep(backoffMs(tries), signal)
    }
  }
}

/** A run that another deploy overtook says nothing of the release that was asked about. */
export function onlyOnRelease(run: JourneyRun, tag: string | undefined): JourneyRun {
  if (tag === undefined || run.release === tag || run.verdict === 'error') return run
  const error = {
    code: 'other-release',
    message: `The run was to be on release ${tag}, and the release was ${run.release ?? 'unknown'}.`,
    hint: 'Run it again when no deploy is under way.',
    detail: undefined,
  } as const
  return { ...run, verdict: 'error', error }
}
