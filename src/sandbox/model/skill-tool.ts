import * as z from 'zod/mini'
import { skillTokenBudget } from '#core/manifests/skill-tokens.ts'
import { parametersOf } from '../engine/tool.ts'
import type { TurnWriter } from '../engine/turn-writer.ts'
import { readArguments } from '../host-tools/host-tool.ts'
import type { Manifest } from '../plugins/plugin.ts'
import type { Callable } from './toolbox.ts'

const argsSchema = z.object({ skill_ids: z.array(z.string()) })

/** The skills that each turn has activated. */
const activatedIn = new WeakMap<TurnWriter, Set<string>>()

/**
 * Aomi's budget is for the skills of one request. So a turn's own skills are refused past it, and
 * those of earlier turns make way, oldest first. The reasons for a refusal are in Aomi's words.
 */
export function skillTool({ skills }: Manifest, active: Set<string>): Callable {
  const index = skills.map(({ id, description }) => `- ${id}: ${description}`).join('\n')
  const fits = (ids: Set<string>) =>
    skills.reduce((sum, { id, tokens }) => sum + (ids.has(id) ? tokens : 0), 0) <= skillTokenBudget

  function activate(wanted: string[], own: Set<string>) {
    const rejected: [id: string, reason: string][] = []
    for (const id of wanted) {
      if (!skills.some((skill) => skill.id === id)) rejected.push([id, 'invalid'])
      else if (fits(new Set([...own, id]))) own.add(id)
      else rejected.push([id, 'token_budget_trim'])
    }
    for (const id of own) active.add(id)
    const deactivated: string[] = []
    for (const id of active) {
      if (own.has(id) || fits(active)) continue
      active.delete(id)
      deactivated.push(id)
    }
    const activated = wanted.filter((id) => own.has(id))
    return { activated, rejected, ...(deactivated.length > 0 && { deactivated }) }
  }

  return {
    name: 'activate_skills',
    names: ['activate_skills'],
    description: `Gives the instructions and tools of these skills:\n${index}`,
    parameters: parametersOf({
      skill_ids: [{ type: 'array', items: { type: 'string' } }, 'The skills to activate.'],
    }),
    async run(host, call) {
      const wanted = [...new Set(readArguments(call, argsSchema).skill_ids)]
      const own = activatedIn.get(host.turn) ?? new Set<string>()
      activatedIn.set(host.turn, own)
      return { result: await host.tool(call, () => activate(wanted, own)) }
    },
  }
}
