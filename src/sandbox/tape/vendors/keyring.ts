import { createHash } from 'node:crypto'
import { isAddress } from 'viem'
import { SecretFilter } from '../../plugins/secret-filter.ts'
import { type Answered, type Asked, leavesOf, tapeRequest, tapeResponse } from './messages.ts'

const keyVariable =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|JWT|MNEMONIC|CREDENTIALS?|AUTH)(_?\d+)?$|(?<![A-Z])RPC(?![A-Z])/i
const keyHeader = /authorization|(api|access)[_-]?key|secret|passphrase|token$/
/** Not `token` alone, which in this trade is a coin. */
const keyField =
  /((api|access|secret|private|session|signing|listen)[_-]?key|(access|refresh|auth|session|bearer|api)[_-]?token|^id[_-]?token|secret|pass(word|phrase)|mnemonic|authorization|jwt)$/i
const jwt = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/

/** Hiding a short word or an address wherever it stands would garble the tape. */
const mayBeKey = (value: string) => value.length >= 8 && !isAddress(value, { strict: false })
/** What is merely named like a key may be "required" or "10000000", which the rest of a tape says too. */
const isUnlikeWords = (value: string) => mayBeKey(value) && !/^([A-Za-z ]{0,15}|\d*)$/.test(value)
const asItIs = (text: string) => text

/** It reads as a header, as hex, as base64 and as a private key. */
export const standInFor = (name: string) => createHash('sha256').update(name).digest('hex')

/** Knows the keys of one run: the App's slots, its environment's, and those that pass a relay. */
export class Keyring {
  readonly #inEnv: [name: string, value: string][]
  readonly #held = new Set<string>()
  readonly #all = new SecretFilter({})
  readonly #telling = new SecretFilter({})

  constructor(env: Record<string, string>) {
    this.#inEnv = Object.entries(env).filter(
      ([name, value]) => keyVariable.test(name) && isUnlikeWords(value),
    )
    this.#learn(this.#inEnv.map(([, value]) => value))
  }

  /** The slots that were filled, and the variables whose keys were sent to a vendor. */
  get held(): string[] {
    return [...this.#held].sort()
  }

  /** For what passes between the App and a vendor. */
  readonly hide = (text: string) => this.#all.answer(text)
  /** For the whole of a tape. */
  readonly hideTelling = (text: string) => this.#telling.answer(text)

  learnSlots(secrets: Record<string, string>): void {
    for (const name of Object.keys(secrets)) this.#held.add(name)
    this.#all.learn(Object.values(secrets))
    this.#telling.learn(Object.values(secrets).filter(mayBeKey))
  }

  learnRequest(asked: Asked): void {
    const headers = Object.entries(asked.headers).map(([name, value]) => [name, String(value)])
    const request = tapeRequest(asked, '', asItIs)
    this.#learnFields(request)
    for (const [name = '', value = ''] of headers) {
      if (keyHeader.test(name)) this.#learn([value.replace(/^\w+ /, '')])
    }
    const sent = [...headers.flat(), ...leavesOf(request).map(({ value }) => value)].join('\n')
    for (const [name, value] of this.#inEnv) if (sent.includes(value)) this.#held.add(name)
  }

  learnResponse(answered: Answered): void {
    this.#learnFields(tapeResponse(answered, asItIs))
  }

  #learnFields(message: object): void {
    const keys = leavesOf(message).filter(
      ({ name, value }) => keyField.test(name) || jwt.test(value),
    )
    this.#learn(keys.map(({ value }) => value))
  }

  #learn(values: string[]): void {
    this.#all.learn(values.filter(mayBeKey))
    this.#telling.learn(values.filter(isUnlikeWords))
  }
}
