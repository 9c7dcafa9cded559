export const lockSignature = 'lock(address token,uint256 amount,address heir,uint256 minShares)'

/** A descriptor for a made-up contract. `changes` go into its one format. */
export function lockerDescriptor(chainId, address, changes = {}) {
  const inToken = { format: 'tokenAmount', params: { tokenPath: 'token' } }
  return {
    context: { contract: { deployments: [{ chainId, address }] } },
    metadata: { owner: 'Acme' },
    display: {
      formats: {
        [lockSignature]: {
          intent: 'Lock',
          interpolatedIntent: 'Lock {amount} for {heir}',
          fields: [
            { path: 'amount', label: 'Amount', ...inToken },
            { path: 'heir', label: 'Heir', format: 'addressName' },
            { path: 'minShares', label: 'Minimum shares', format: 'raw' },
          ],
          ...changes,
        },
      },
    },
  }
}

export function lockerFiles(chainId, address, changes) {
  return {
    'index.calldata.json': JSON.stringify({
      [`eip155:${chainId}:${address.toLowerCase()}`]: 'acme/locker.json',
    }),
    'acme/locker.json': JSON.stringify(lockerDescriptor(chainId, address, changes)),
  }
}
