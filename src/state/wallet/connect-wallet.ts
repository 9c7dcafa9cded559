import type { Config, Connector } from 'wagmi'
import { connect, disconnect, getConnections } from 'wagmi/actions'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { fieldsOf } from '#core/base/fields-of.ts'

const promptIsOpen = -32002

function explain({ name }: Connector, cause: unknown): PlaygroundError {
  if (cause instanceof PlaygroundError) return cause
  const [message, hint] =
    fieldsOf(cause).code === promptIsOpen
      ? [
          `${name} is still waiting for your answer.`,
          'Open it from the toolbar to find its prompt.',
        ]
      : [`${name} did not connect.`, 'Unlock it, approve its prompt, and try again.']
  return new PlaygroundError('wallet-not-ready', message, { hint, detail: messageOf(cause) })
}

/** One wallet at a time. The one that is connected stays so until another has given an account. */
export function createConnecting(config: Config) {
  let chosen: Connector | undefined

  /** wagmi keeps earlier wallets connected and falls back to them, which would surprise a signer. */
  async function disconnectAll(except?: Connector) {
    for (const { connector } of getConnections(config)) {
      if (connector.uid !== except?.uid) await disconnect(config, { connector })
    }
  }

  /** wagmi would take an answer with no account, or one that comes after another choice. */
  async function askForAccount(connector: Connector) {
    const answer = await connector.connect()
    const refuse = (message: string, hint: string) =>
      new PlaygroundError('wallet-not-ready', `${connector.name} ${message}`, { hint })
    if (answer.accounts.length === 0) {
      throw refuse(
        'gave no account.',
        'Create or unlock one there, share it with this page, and try again.',
      )
    }
    if (chosen !== connector) {
      await connector.disconnect()
      throw refuse('answered after you chose another wallet.', 'Choose it again to use it.')
    }
    return answer
  }

  async function connectOnly(connector: Connector): Promise<void> {
    chosen = connector
    // Watching another address connects the same connector anew.
    if (config.state.current === connector.uid) await disconnectAll()
    const guarded = { ...connector, connect: () => askForAccount(connector) } as Connector
    const connecting = connect(config, { connector: guarded })
    // To wagmi no wallet is connected while a prompt is open, and one may stay open for good.
    config.setState((state) => (state.current ? { ...state, status: 'connected' } : state))
    await connecting.catch((cause) => {
      throw explain(connector, cause)
    })
    await disconnectAll(connector)
  }

  return { connectOnly, disconnect: () => disconnectAll() }
}
