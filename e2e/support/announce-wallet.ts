/** Runs in the page: a thin EIP-6963 provider whose requests are all answered in Node. */
export function announceWallet(uuid: string) {
  const listeners = new Map<string, Set<(value: unknown) => void>>()
  const provider = {
    async request({ method, params }) {
      const { result, error } = await window.askTestWallet({ method, params })
      // Thrown here, because an error's code does not survive the trip from Node.
      if (error) throw Object.assign(new Error(error.message), error)
      return result
    },
    on(event, listener) {
      listeners.set(event, (listeners.get(event) ?? new Set()).add(listener))
      return provider
    },
    removeListener(event, listener) {
      listeners.get(event)?.delete(listener)
      return provider
    },
  }
  window.emitTestWalletEvent = (event, value) => {
    for (const listener of [...(listeners.get(event) ?? [])]) listener(value)
  }

  const icon =
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="teal"/></svg>'
  const info = {
    uuid,
    name: 'Test Wallet',
    rdns: 'test.wallet',
    icon: `data:image/svg+xml;base64,${btoa(icon)}`,
  }
  const announce = () => {
    dispatchEvent(
      new CustomEvent('eip6963:announceProvider', { detail: Object.freeze({ info, provider }) }),
    )
  }
  addEventListener('eip6963:requestProvider', announce)
  announce()
}
