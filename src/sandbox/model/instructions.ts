import { fitForProvider } from '#core/manifests/provider-schema.ts'
import { lackingChain } from '../host-tools/host-tool.ts'
import type { Manifest } from '../plugins/plugin.ts'
import type { Workbench } from './run-call.ts'

/** The system prompt: the preamble, then how things stand. `notices` is what the user should know of it. */
export function instructionsFor(
  { host, toolbox }: Workbench,
  { preamble, skills, namespaces }: Manifest,
  activeSkills: Set<string>,
): { system: string; notices: string[] } {
  const { wallet, chain, walletChainId = chain.id } = host
  const lacks = [
    ...toolbox.lacking.map(
      (name) => `The playground lacks the namespace ${name}, so its tools are not available here.`,
    ),
    ...(namespaces.length > 0 && walletChainId !== chain.id
      ? [lackingChain(host, walletChainId)]
      : []),
  ]
  const mends = toolbox.tools.flatMap(({ name, parameters }) => {
    const { mended } = fitForProvider(parameters)
    return mended.length > 0
      ? `The playground mended the schema of ${name}, which a provider would refuse at Aomi: ${mended.join(', and ')}.`
      : []
  })
  const system = [
    preamble,
    ...skills.filter(({ id }) => activeSkills.has(id)).map(({ text }) => text),
    wallet
      ? `The user's wallet is ${wallet}, on chain ${walletChainId}.`
      : 'No wallet is connected.',
    ...lacks,
  ].join('\n\n')
  return { system, notices: [...lacks, ...mends] }
}
