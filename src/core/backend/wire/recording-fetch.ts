import { messageOf } from '../../base/errors.ts'
import { append, clip } from './clip.ts'
import { credentialsIn, describeRequest, isSignIn, showHeaders } from './describe-request.ts'
import { createRedactors, type Redactor, type Sensitive } from './redactor.ts'
import { splitFrames } from './split-frames.ts'
import { tapBody } from './tap-body.ts'
import { type Exchange, type WireLog, wireLimits } from './wire-log.ts'

interface Options {
  log: WireLog
  /** The credentials that are held now, whether or not a request has carried them yet. */
  known(): Sensitive[]
  pageOrigin?: string
  /** What it adds to a request is not logged. */
  send?: typeof fetch | undefined
}

function tokensIn(text: string): Sensitive[] {
  return [...text.matchAll(/token"\s*:\s*"((?:[^"\\]|\\.)+)/gi)].map(([, token]) => [
    token,
    'AOMI_TOKEN',
  ])
}

/** The words of a refusal end up on screen and in bug reports, so its reader gets them redacted too. */
function redactRefusal(redactor: Redactor) {
  const decoder = new TextDecoder()
  let text = ''
  const redacted = () => new TextEncoder().encode(clip(text, redactor))
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      text = append(text, decoder.decode(chunk, { stream: true }))
      if (text.length <= wireLimits.textCharacters) return
      controller.enqueue(redacted())
      controller.terminate()
    },
    flush: (controller) => controller.enqueue(redacted()),
  })
}

/** A `fetch` that writes each request, answer and stream frame to the log, without credentials. */
export function recordingFetch({ log, known, pageOrigin, send }: Options): typeof fetch {
  const redactorFor = createRedactors()

  return async (input, init = {}) => {
    const request = {
      method: init.method ?? 'GET',
      url: new URL(input instanceof Request ? input.url : input),
      headers: new Headers(init.headers),
      body: typeof init.body === 'string' ? init.body : undefined,
    }
    const { lasting, own } = credentialsIn(request, known())
    const redactor = redactorFor(own)
    redactor.learn(lasting)
    const described = describeRequest(request, redactor, pageOrigin)
    const id = log.begin(described)
    const startedAt = performance.now()

    function finish(state: Exchange['state'], error?: unknown) {
      const wasStopped = init.signal?.aborted && init.signal.reason?.name !== 'TimeoutError'
      const hasFailed = state === 'failed' && !wasStopped
      log.update(id, {
        state: state === 'failed' && wasStopped ? 'closed' : state,
        failure: hasFailed ? clip(messageOf(error), redactor) : undefined,
        durationMs: Math.round(performance.now() - startedAt),
      })
    }

    const response = await (send ?? fetch)(input, init).catch((error) => {
      finish('failed', error)
      throw error
    })
    const { status, headers, body } = response
    redactor.learn([[headers.get('set-auth-token') ?? undefined, 'AOMI_TOKEN']])
    const describeHeaders = () => ({
      answerHeaders: showHeaders(headers, redactor),
      requestId: clip(headers.get('x-request-id') ?? '', redactor) || undefined,
    })
    const isStream = response.ok && /text\/event-stream/.test(headers.get('content-type') ?? '')

    // A `Response` with one of these statuses cannot be made around a body.
    if (!body || [204, 205, 304].includes(status) || status > 599) {
      log.update(id, { status, ...describeHeaders() })
      finish(response.type === 'opaqueredirect' ? 'redirected' : 'done')
      return response
    }

    // Any other answer's headers wait for its body, which may hold a token that they repeat.
    const opening = isStream ? { ...describeHeaders(), state: 'streaming' as const } : undefined
    log.update(id, { status, ...opening })
    const { origin, path } = described
    const frames = splitFrames((frame, isBroken) => {
      const text = clip(frame, redactor, isBroken)
      log.addFrame({ exchangeId: id, origin, path, requestId: opening?.requestId, text })
    })
    let head = ''
    const tapped = tapBody(body, isStream, {
      onText(text) {
        if (isStream) frames.feed(text)
        else head = append(head, text)
      },
      onEnd(ending, error) {
        frames.end()
        if (isSignIn(request.url)) redactor.learn(tokensIn(head))
        const answerBody = clip(head, redactor, ending !== 'done') || undefined
        log.update(id, { ...describeHeaders(), answerBody })
        finish(ending, error)
      },
    })
    if (response.ok) return new Response(tapped, { status, headers })
    return new Response(tapped.pipeThrough(redactRefusal(redactor)), {
      status,
      headers: [...headers].map(([name, value]): [string, string] => [
        name,
        redactor.received(value),
      ]),
    })
  }
}
