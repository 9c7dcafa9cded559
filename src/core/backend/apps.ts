import * as z from 'zod/mini'
import { stringifyJson } from '../base/json.ts'
import { chainIdSchema, idSchema, lenient } from '../base/schemas.ts'
import type { AppTarget } from '../thread/session.ts'
import { snakeCaseKeys } from './snake-case-keys.ts'

export interface AppDescriptor extends AppTarget {
  name: string
  label: string | undefined
  /** What it is for, in the backend's words. Few say. */
  description: string | undefined
  /** Such as `lending` and `trading`. */
  categories: string[]
  platform: string | undefined
  /** The tag of its deployed release. */
  release: string | undefined
  isPrivate: boolean
  status: 'ready' | 'inactive' | 'loading'
  chainIds: number[]
  secrets: { name: string; description?: string | undefined; required?: boolean | undefined }[]
  /** The descriptor as the backend sent it. */
  raw: string
}

const text = lenient(z.string())
const flag = lenient(z.boolean())

const descriptorSchema = z.object({
  name: z.string(),
  application_id: lenient(idSchema),
  id: lenient(idSchema),
  label: text,
  description: text,
  metadata: lenient(z.object({ description: text })),
  feature_catalog: lenient(z.array(z.string())),
  platform: text,
  app_release_tag: text,
  is_public: flag,
  is_active: flag,
  artifact_ready: flag,
  artifact_status: text,
  chain_ids: lenient(z.array(chainIdSchema)),
  secrets: lenient(z.array(z.object({ name: z.string(), description: text, required: flag }))),
})

function statusOf(app: z.infer<typeof descriptorSchema>): AppDescriptor['status'] {
  if (app.is_active === false) return 'inactive'
  const isLoading = app.artifact_ready === false || (app.artifact_status ?? 'ready') !== 'ready'
  return isLoading ? 'loading' : 'ready'
}

/** Every protocol lists Apps in this shape: bare names, or objects in either letter case. */
export function readApps(items: unknown[]): AppDescriptor[] {
  return items.flatMap((item) => {
    const wire = typeof item === 'string' ? { name: item } : snakeCaseKeys(item)
    const app = descriptorSchema.safeParse(wire).data
    if (!app) return []
    return {
      name: app.name,
      id: app.application_id ?? app.id,
      label: app.label,
      description: (app.description || app.metadata?.description)?.replace(/\s+/g, ' ').trim(),
      categories: app.feature_catalog ?? [],
      platform: app.platform,
      release: app.app_release_tag?.trim() || undefined,
      isPrivate: app.is_public === false,
      status: statusOf(app),
      chainIds: app.chain_ids ?? [],
      secrets: app.secrets ?? [],
      raw: stringifyJson(item),
    }
  })
}

/** Adds the Apps that are known to answer although a catalog leaves them out. */
export function withUnlisted(listed: AppDescriptor[], names: string[]): AppDescriptor[] {
  return [...listed, ...readApps(names.filter((name) => listed.every((app) => app.name !== name)))]
}

export const defaultAgent = 'aomi/main'

/** Aomi's own default, which names no App and lets the backend route. Its id is no App's. */
export const autoApp = { name: 'auto', id: 'auto' } satisfies AppTarget

export const isAutoApp = (app: AppTarget | undefined) => app?.id === autoApp.id

/** An agent is listed as `publisher/name`. Its short name is what it would be called as an App. */
export function shortAppName(name: string): string {
  return name === defaultAgent ? 'default' : name.slice(name.lastIndexOf('/') + 1)
}

/** Advice for a name that is not spelt as an agent's is. */
export function bareAgentHint({ name }: AppTarget): string | undefined {
  if (!name || name.includes('/')) return undefined
  return `This backend names its Apps as publisher/name, such as ${defaultAgent}. Give the full name.`
}

/** What a person types or a link carries is an id when it is all digits, and otherwise a name. */
export function resolveApp(
  nameOrId: string,
  apps: readonly AppDescriptor[],
): { target: AppTarget; matches: AppDescriptor[] } {
  const typed = /^\d{1,15}$/.test(nameOrId) ? { id: nameOrId } : { name: nameOrId }
  const exact = apps.filter((app) => (typed.id ? app.id === typed.id : app.name === typed.name))
  const matches =
    exact.length > 0 ? exact : apps.filter((app) => shortAppName(app.name) === nameOrId)
  if (matches.length === 0 && nameOrId === autoApp.name) return { target: autoApp, matches }
  const [only, another] = matches
  return { target: only && !another ? { name: only.name, id: only.id } : typed, matches }
}

/** The shortest text that `resolveApp` takes back to this App. */
export function appReference(app: AppDescriptor, apps: readonly AppDescriptor[]): string {
  const isAmbiguous = apps.some((other) => other !== app && other.name === app.name)
  return isAmbiguous && app.id ? app.id : app.name
}
