import { type Address, createClient, http } from 'viem'

export const fundMethod = 'sandbox_fund'

/** A forked sandbox shows accounts as they really are, so a made-up one has to ask for its funds. */
export async function fundOnFork(rpcUrl: string, account: Address): Promise<void> {
  const client = createClient({ transport: http(rpcUrl, { retryCount: 0, timeout: 60_000 }) })
  await client.request({ method: fundMethod, params: [account] } as never)
}
