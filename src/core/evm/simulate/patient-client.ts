import { type Client, createClient, custom } from 'viem'
import { backoffMs, sleep } from '../../base/sleep.ts'
import { isBusy, isFinal } from './rpc-failure.ts'

/** No new try begins after this long. It leaves room for one after a timeout. */
const patienceMs = 25_000
/** A fault with no known cause may be a blip. More often the RPC is down, which is best said soon. */
const triesAtOtherFaults = 3

/** For reads alone: a client that waits out a rate limit, a timeout or a node that is behind. */
export function patient(client: Client): Client {
  async function request(asked: never) {
    const deadline = Date.now() + patienceMs
    for (let failures = 1; ; failures++) {
      try {
        return await client.request(asked, { retryCount: 0 })
      } catch (error) {
        const mayPass = isBusy(error) || (!isFinal(error) && failures < triesAtOtherFaults)
        if (!mayPass || Date.now() > deadline) throw error
        await sleep(backoffMs(failures))
      }
    }
  }
  return createClient({ transport: custom({ request }, { retryCount: 0 }), ccipRead: false })
}
