import { forkHeader } from '#core/base/sandbox-info.ts'

type Handler<Rest extends unknown[]> = (
  request: Request,
  ...rest: Rest
) => Response | Promise<Response>

/** Marks every answer, for a page that was loaded before this launch or was served by another. */
export function announceFork<Rest extends unknown[]>(handler: Handler<Rest>): Handler<Rest> {
  return async (...request) => {
    const answer = await handler(...request)
    answer.headers.set(forkHeader, 'true')
    answer.headers.append('Access-Control-Expose-Headers', forkHeader)
    return answer
  }
}
