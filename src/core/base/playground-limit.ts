/** Ends whatever the sandbox tells an App that it cannot do and Aomi could. A run's verdict goes by it. */
export const playgroundLimit = 'This is a limit of the playground, not a fault of the App.'

export const forkAdvice = (chainId: number | bigint) =>
  `Give --fork-url an RPC of chain ${chainId}.`

export const absentContract = (address: string, chainId: number) =>
  `Chain ${chainId} is empty here, so there is no contract at ${address}. ${forkAdvice(chainId)}`
