import { expect, test } from 'vitest'
import { sandboxForFile } from '#sandbox/testing/visitor.ts'
import { connect, json } from '../backend/testing/client.ts'
import { runJourney } from './run-journey.ts'
import { smokeJourney } from './smoke/smoke-journey.ts'

const sandbox = sandboxForFile({})

test.for([
  [
    402,
    'payment_required',
    /^A run signs in as a guest, who cannot add credit\. Try the App in Chat/,
  ],
  [403, 'insufficient_scope', /^A run signs in as a guest\. Try the App in Chat/],
  [401, 'invalid_token', /^Run it again\.$/],
  [403, 'origin_not_allowed', /^Add this page's origin/],
])(
  'a run that meets %i %s gives advice that a guest can follow',
  async ([status, code, advice]) => {
    const { backend, identity, proxy } = await connect(sandbox)
    proxy.answer(/^POST \/v1\/agent\/chat$/, json({ error: code }, status))
    const { error } = await runJourney(smokeJourney(), {
      backend,
      app: { name: 'swap' },
      signIn: async () => identity,
      signal: new AbortController().signal,
    })
    expect(error.hint).toMatch(advice)
  },
)
