import { hasCode, isUncertain, toPlaygroundError } from '../../base/errors.ts'
import type { BackendSession, Page } from '../../thread/session.ts'
import { type AppUnderCheck, checkSecrets, lookUp } from './check-app.ts'
import { inapplicable, passed, type Report } from './report.ts'
import { withRefusal } from './turn-findings.ts'

const text = 'This is a connection test. Reply with OK, and call no tool.'

/** Resolves to whether nothing of the session is left running or stored. */
async function discard(session: BackendSession, page: Page | undefined): Promise<boolean> {
  const turnId = page?.events.findLast((event) => event.type === 'turn')?.turnId ?? ''
  const isOver = (error: unknown) => hasCode(error, 'conflict', 'thread-gone')
  const isStopped = await session.interrupt(turnId).then(() => true, isOver)
  const isDeleted = await session.delete().then(
    () => true,
    (error) => hasCode(error, 'thread-gone'),
  )
  return isStopped && isDeleted
}

/** Starts one turn in a session of its own, which costs credit, and then stops and deletes it. */
export async function sendTestMessage(
  subject: AppUnderCheck,
  report: Report,
): Promise<{ report: Report; isLeftBehind: boolean }> {
  const { app, backend, identity, keyless } = subject
  const { target } = lookUp(subject)
  const session = backend.session(crypto.randomUUID(), { token: () => identity.token }, target)
  let page: Page
  try {
    page = await session.startTurn(session.prepareTurn({ text, app: target }, 0), undefined)
  } catch (caught) {
    const error = toPlaygroundError(caught)
    return {
      report: withRefusal(report, error, keyless !== undefined),
      isLeftBehind: isUncertain(error) && !(await discard(session, undefined)),
    }
  }

  const isLeftBehind = !(await discard(session, page))
  const isKeySettled = report.key?.status === 'passed' || report.key?.status === 'inapplicable'
  // The App may be public, so an accepted message does not show that the key is a good one.
  const key = keyless
    ? passed(`${app} opens with this key, or needs none.`)
    : inapplicable(`${app} needs none.`)
  return {
    report: {
      ...report,
      app: passed(`${app} took a message.`),
      ...(!isKeySettled && { key }),
      secrets: await checkSecrets(subject),
      turn: passed('A turn started, so neither credit nor debt is in the way.'),
    },
    isLeftBehind,
  }
}
