import { addressesIn, wrongChecksum } from '#core/base/address.ts'
import type { App } from '../../engine/app.ts'
import type { Host } from '../../engine/host.ts'
import { code, paragraphs } from './markdown.ts'
import { matchPrompt } from './prompts.ts'
import { reportOutcome } from './report-outcome.ts'
import { reportSignature } from './signing.ts'
import { askWallet, connectWallet } from './staging.ts'

type Script = Omit<App, 'reply' | 'followUp' | 'afterSignature'> & {
  afterSignature?: App['afterSignature']
  /** Resolves to nothing when the prompt is not one that it can follow. */
  reply(host: Host, prompt: string): Promise<string | undefined>
}

const them = '(?: it| them| that| the (?:staged )?(?:transactions?|deposit|payment|swap))?'
const goAhead = `(?:yes,? )?(?:go ahead|proceed|do it|(?:commit|confirm)${them})|yes|yep|ok|okay|sure`
const callOff = `(?:no,? )?(?:(?:cancel|discard|drop)${them}|never ?mind)|no`

async function commitStaged(host: Host) {
  const staged = host.staged()
  const from = staged[0]?.from
  if (!from) return 'Nothing is staged, so there is nothing new to sign.'
  if (!host.wallet) return connectWallet
  if (host.wallet !== from) {
    return `That was staged for ${code(from)}. Switch back to that account, or ask again from this one.`
  }
  const steps = staged.map(({ label }, index) => `${index + 1}. ${label}`).join('\n')
  return askWallet(host, from, paragraphs('It passed a fresh dry run and is ready:', steps))
}

async function discardStaged(host: Host) {
  if (host.staged().length > 0) {
    await host.discard()
    return 'I discarded what was staged. Nothing was signed.'
  }
  return [...host.requested(), ...host.signatureRequests()].some(({ outcome }) => !outcome)
    ? 'That request is already with you. Decline it under **Transactions**.'
    : 'Nothing is staged, so there is nothing to cancel.'
}

function help({ summary, starters }: Script, prompt: string) {
  if (addressesIn(prompt).some(({ isMistyped }) => isMistyped))
    return `I did not use that address. ${wrongChecksum}. Copy it again from its source.`
  return paragraphs(
    `I follow a script, not a language model, and could not read that as one of my requests. ${summary} Try:`,
    starters.map((starter) => `- ${starter}`).join('\n'),
  )
}

/** Adds what all the Apps share: go-ahead, cancel, help, and the report after the wallet. */
export function scriptedApp(script: Script): App {
  async function tryReply(host: Host, prompt: string) {
    if (matchPrompt(prompt, goAhead)) return commitStaged(host)
    if (matchPrompt(prompt, callOff)) return discardStaged(host)
    return script.reply(host, prompt)
  }
  return {
    afterSignature: reportSignature,
    ...script,
    followUp: reportOutcome,
    tryReply,
    reply: async (host, prompt) => (await tryReply(host, prompt)) ?? help(script, prompt),
  }
}
